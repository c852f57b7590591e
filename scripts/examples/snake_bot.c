/* A snake bot that takes any safe direction. Build it with: cc -o snake_bot snake_bot.c */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    static char line[1 << 16];
    const char *seed = getenv("GAMESRV_SEED");
    srand(seed ? (unsigned)atoi(seed) : 0);

    while (fgets(line, sizeof line, stdin)) {
        /* The line holds, say, "safe":["up","left"]. A larger bot would use a JSON library. */
        const char *safe[4] = {"up"};
        int count = 0;
        char *list = strstr(line, "\"safe\":[");
        if (list) {
            list = strchr(list, '[');
            *strchr(list, ']') = '\0';
            for (char *way = strtok(list, "[\","); way && count < 4; way = strtok(NULL, "\","))
                safe[count++] = way;
        }
        puts(safe[count ? rand() % count : 0]);
        /* Without this, the move would stay in the buffer. */
        fflush(stdout);
    }
    return 0;
}
