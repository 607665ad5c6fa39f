"""Usage: change_bitcode.py FILE OLD NEW. Prints the bitcode with one string of a record changed for another as long.

Such a record holds each printable character in two chunks of six bits, and starts at no particular bit."""
import sys
from pathlib import Path


def encoded(text):
    return "".join(f"{ord(character) >> 5 << 6 | 32 | ord(character) & 31:012b}" for character in reversed(text))


data, old, new = Path(sys.argv[1]).read_bytes(), encoded(sys.argv[2]), encoded(sys.argv[3])
bits = f"{int.from_bytes(data, 'little'):b}"
assert bits.count(old) == 1 and len(old) == len(new)
sys.stdout.buffer.write(int(bits.replace(old, new), 2).to_bytes(len(data), "little"))
