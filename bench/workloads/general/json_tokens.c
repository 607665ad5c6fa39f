// JSON tokenizer that records tokens and parses numbers.
// expect: 0xfdff56c2
#include "workload.h"

enum { OBJECT, ARRAY, STRING, NUMBER, LITERAL };

typedef struct {
    uint16_t start, end;
    int16_t parent, kind;
    int32_t value;
} Token;

static char text[4096];
static Token tokens[700];
static int length;
static int32_t result[2];
static const char *const pieces[] = {"{\"id\": 10482, \"name\": \"pump \\\"north\\\"\", \"on\": true}",
                                     "{\"samples\": [12, -7, 3301, 0, 98765], \"unit\": \"mV\"}",
                                     "{\n  \"limits\": {\"low\": -40, \"high\": 125},\n  \"alarm\": null\n}",
                                     "[false, \"firmware/v2/image.bin\", 65536]"};

static int is_digit(char c) { return c >= '0' && c <= '9'; }

KERNEL int tokenize(const char *s, int n, Token *tok, int room) {
    int count = 0, parent = -1;
    for (int i = 0; i < n;) {
        char c = s[i];
        Token t = {i, 0, parent, 0, 0};
        switch (c) {
        case ' ':
        case '\t':
        case '\r':
        case '\n':
        case ',':
        case ':': i++; continue;
        case '}':
        case ']':
            if (parent < 0 || tok[parent].kind != (c == '}' ? OBJECT : ARRAY)) return -1;
            tok[parent].end = ++i;
            parent = tok[parent].parent;
            continue;
        case '{':
        case '[':
            t.kind = c == '{' ? OBJECT : ARRAY;
            parent = count;
            i++;
            break;
        case '"':
            t.kind = STRING;
            for (i++; i < n && s[i] != '"'; i++, t.value++)
                if (s[i] == '\\') i++;
            if (i++ >= n) return -2;
            break;
        case 't':
        case 'f':
        case 'n':
            t.kind = LITERAL;
            t.value = c == 't';
            while (i < n && s[i] >= 'a' && s[i] <= 'z') i++;
            break;
        default:
            if (c != '-' && !is_digit(c)) return -3;
            t.kind = NUMBER;
            for (i += c == '-'; i < n && is_digit(s[i]); i++) t.value = t.value * 10 + (s[i] - '0');
            if (c == '-') t.value = -t.value;
        }
        if (count == room) return -4;
        t.end = i;
        tok[count++] = t;
        if (t.parent >= 0) tok[t.parent].value++;
    }
    return parent < 0 ? count : -5;
}

void setup(void) {
    text[length++] = '[';
    for (int i = 0; i < 64; i++) {
        const char *p = pieces[rnd() % 4];
        while (*p) text[length++] = *p++;
        text[length++] = i < 63 ? ',' : ']';
    }
}

void run(void) {
    result[0] = tokenize(text, opaque(length), tokens, opaque(680));
    result[1] = tokenize(text, opaque(31), tokens + 680, opaque(20));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, tokens, sizeof tokens);
    h = hash_bytes(h, result, sizeof result);
    return h;
}
