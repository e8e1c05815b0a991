"""Guards against names that were read in the wrong code page.

A file that is not Unicode is read as Windows-1252, and nothing in it can prove that right.
"""

import json
import re
from collections.abc import Mapping

from seqsim.errors import InputError
from seqsim.rules.remarks import Remarks
from seqsim.rules.typography import quoted
from seqsim.wording import listed

_MOST_WORDS_LISTED = 6
_TRAILING_BYTES = re.escape(bytes(range(0x80, 0xC0)).decode("cp1252", "ignore"))
_MISREAD_UTF8 = re.compile(f"[Â-ÅÎ-Ñ][{_TRAILING_BYTES}]|[à-ð][{_TRAILING_BYTES}]{{2}}")
_NOT_WESTERN = re.compile(
    r"[£¥¯³¹¼¾º][a-zà-ÿ]|[a-zà-ÿ]{3}[³¹]|[a-zà-ÿ][¿¾]"  # Polish ł, ą and ż; Slovak ľ.
    r"|[ñÑ](?![aeiouáéíóúAEIOUÁÉÍÓÚ])\b(?<=...)|œ\b|[œŒ][wmæ]|Œl"  # Polish ń and ś.
    r"|[èÈ][aeiouáíýk]|[aeáíý]è|[ìù][a-zà-ÿ]|[øØ][iáéíý]|[áéíý][øò]"  # Czech č, ě, ů, ř and ň.
    r"|[a-z]{2}[õû]\b|Õz|[a-z]þ"  # Hungarian ő and ű; Romanian ţ and Turkish ş.
    r"|[À-ÿ]{4}|\b[À-ÿ]{3}\b"  # Other alphabets.
    r"|[a-zA-Z][‚„†‡ˆ‰ƒ¢¤][a-z]|[a-z][ŠŽŸŒ]|[A-Z][ŠŽŸŒ][a-z]"  # DOS and old Macs.
)


def check_names(keys: Mapping[str, object]) -> Remarks:
    """Refuses words that no Western language spells so, and asks for a look at the others."""
    doubtful = []
    for key, value in keys.items():
        text = json.dumps([key, value], ensure_ascii=False, default=str).replace("\\n", " ")
        for word in re.findall(r'[^ ",]+', text):
            is_card = key.casefold().startswith("deck")
            if _MISREAD_UTF8.search(word) or (is_card and _NOT_WESTERN.search(word)):
                raise InputError(f"{quoted(word)} looks garbled.")
            if not word.isascii():
                doubtful.append(quoted(word))
    if not doubtful:
        return Remarks()
    words = listed(list(dict.fromkeys(doubtful))[:_MOST_WORDS_LISTED])
    doubt = (
        f"The rules were read as Windows-1252, with {words}. If that is wrong, save them as UTF-8."
    )
    return Remarks(doubts=(doubt,))
