// Reads seqsim's messages, which it trusts to be sound.
#pragma once
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

// A key or an index that is not there gives null. Text keeps its escapes, such as \u00e9.
struct Json {
    bool is_null = true;
    double number = 0;  // 1 for true.
    std::string text;
    std::string key;          // Under which an object holds this value.
    std::vector<Json> items;  // Of an array or an object.

    static Json parse(const std::string& line) {
        const char* place = line.c_str();
        return read(place);
    }

    long long whole() const { return static_cast<long long>(number); }

    const Json& operator[](int index) const {
        return 0 <= index && index < static_cast<int>(items.size()) ? items[index] : null();
    }

    const Json& operator[](const std::string& wanted) const {
        for (const Json& item : items) {
            if (item.key == wanted) return item;
        }
        return null();
    }

  private:
    static const Json& null() {
        static const Json nothing;
        return nothing;
    }

    // Passes any separators, and then this sign if it is next.
    static bool skips(const char*& place, char sign) {
        while (*place == ',' || *place == ':' || *place == ' ') place++;
        return *place == sign && ++place;
    }

    static Json read(const char*& place) {
        Json value;
        value.is_null = false;
        if (skips(place, '"')) {
            const char* start = place;
            while (*place != '"') place += *place == '\\' ? 2 : 1;
            value.text.assign(start, place++);
        } else if (skips(place, '[')) {
            while (!skips(place, ']')) value.items.push_back(read(place));
        } else if (skips(place, '{')) {
            while (!skips(place, '}')) {
                std::string key = read(place).text;
                value.items.push_back(read(place));
                value.items.back().key = key;
            }
        } else {
            value.is_null = *place == 'n';
            value.number = *place == 't' ? 1 : std::strtod(place, nullptr);
            place += std::strcspn(place, ",]} ");
        }
        return value;
    }
};
