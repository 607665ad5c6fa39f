/* Texts for parsers: one record, repeated. */
static char *repeated(const char *head, const char *record, int times, const char *tail) {
    static char text[8000];
    char *end = text;
    for (int at = 0; at < times + 2; at++)
        for (const char *part = at == 0 ? head : at <= times ? record : tail; *part; part++)
            *end++ = *part == '$' ? 'a' + at % 26 : *part;
    return text;
}

#define JSON_TEXT                                                                                                      \
    repeated("[",                                                                                                      \
             "{\"id$\": 40213, \"name\": \"sensor \\\"$\\\" north\", \"on\": true,\n  \"readings\": [12, -7, 1300, "   \
             "null]},\n",                                                                                              \
             30, "{}]")
#define XML_TEXT                                                                                                       \
    repeated("<?xml version='1.0'?><plant>",                                                                           \
             "<sensor id='$41' unit=\"kPa\">\n  <name>north &amp; $</name><!-- checked --><on/>\n</sensor>", 30,       \
             "</plant>")
#define YAML_TEXT                                                                                                      \
    repeated("---\n", "- id: $41\n  name: \"north $\" # checked\n  readings: [12, -7, 1300]\n  on: {since: May}\n",    \
             10, "...\n")
#define HTTP_TEXT                                                                                                      \
    repeated("",                                                                                                       \
             "POST /plant/$/readings?unit=kPa HTTP/1.1\r\nHost: plant.example\r\nConnection: keep-alive\r\n"           \
             "Content-Type: text/plain\r\nContent-Length: 5\r\n\r\n1300$",                                             \
             20, "")
