import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        stride = message["parameters"]["stride"]
        answer = {"ready": True}
    else:
        view = message["view"]
        seen = len(view["history"]) + len(view["discards"]) + sum(map(sum, view["chips"]))
        answer = {"id": message["id"], "move": (message["seed"] + stride * seen) % len(message["moves"])}
    print(json.dumps(answer), flush=True)
