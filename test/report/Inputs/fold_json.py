"""Prints a JSON report with a line for each field of a loop, and for each item of its lists of objects."""

import json
import sys


def show(key, value):
    if not (isinstance(value, list) and value and isinstance(value[0], dict)):
        print(f'"{key}": {json.dumps(value)},')
        return
    print(f'"{key}": [')
    for item in value:
        if key == "loops":
            for field in item.items():
                show(*field)
        else:
            print(json.dumps(item))


with open(sys.argv[1], encoding="utf-8") as file:
    for field in json.load(file).items():
        show(*field)
