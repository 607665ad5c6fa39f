/* Runs a script that raises no error, and gives the integer that it returns. */
static void *lua_allocate(void *context, void *old, size_t old_size, size_t size) {
    return size ? realloc(old, size) : NULL;
}

static const char *lua_read_once(lua_State *state, void *script, size_t *size) {
    const char *text = *(const char **)script;
    *size = strlen(text), *(const char **)script = "";
    return text;
}

__attribute__((noinline)) int lua_run(const char *script) {
    lua_State *state = lua_newstate(lua_allocate, NULL);
    if (lua_load(state, lua_read_once, &script, "script", "t")) __builtin_trap();
    lua_call(state, 0, 1);
    return (int)lua_tointeger(state, -1);
}
