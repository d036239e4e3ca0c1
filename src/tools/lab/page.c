#include "tools/lab/page.h"
#include "tools/common/tool.h"
#include "tools/lab/files.h"

#define CHART_VERSION "3.9"
#define CHART_PATH "/usr/share/javascript/chart.js/chart.min.js"

/* In page_assets.S. */
extern const char page_template[], page_style[], page_script[];

static char *read_chart_library(void)
{
    const char *path = g_getenv("TENURE_CHART_JS") ?: CHART_PATH;
    char *code = nullptr;
    bool is_there = g_file_get_contents(path, &code, nullptr, nullptr);
    if (!is_there || !strstr(code, "Chart.js v" CHART_VERSION "."))
        tool_fail(TOOL_EXIT_FAILURE,
                  "the page is drawn with Chart.js " CHART_VERSION ", and %s %s.\n"
                  "Install the Debian package libjs-chart.js (scripts/setup does), or run 'npm install "
                  "chart.js@" CHART_VERSION "' and set TENURE_CHART_JS to its dist/chart.min.js.",
                  path, is_there ? "is something else" : "cannot be read");
    return code;
}

void page_require_chart_library(void)
{
    g_free(read_chart_library());
}

static char *escape_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_markup_escape_text(valid, -1);
}

static char *list_items(const GPtrArray *sentences)
{
    GString *html = g_string_new(nullptr);
    for (guint i = 0; i < sentences->len; i++) {
        g_autofree char *text = escape_text(sentences->pdata[i]);
        g_string_append_printf(html, "<li>%s</li>\n", text);
    }
    return g_string_free(html, FALSE);
}

/* Only '<' can end a script element or start a comment in it, and in JSON it occurs only within strings. */
static char *escape_json(const json_t *data)
{
    g_autofree char *text = json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(9));
    g_auto(GStrv) pieces = g_strsplit(text, "<", -1);
    return g_strjoinv("\\u003c", pieces);
}

static gboolean fill_in(const GMatchInfo *match, GString *html, gpointer values)
{
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_string_append(html, g_hash_table_lookup(values, name));
    return FALSE;
}

/* One pass over the template, so that no value is searched for places to fill. */
void page_write(const char *path, const Page *page)
{
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, g_free);
    g_hash_table_insert(values, "title", escape_text(page->title));
    g_hash_table_insert(values, "subject", escape_text(page->subject));
    g_hash_table_insert(values, "summary", list_items(page->summary));
    g_hash_table_insert(values, "data", escape_json(page->data));
    g_hash_table_insert(values, "style", g_strdup(page_style));
    g_hash_table_insert(values, "script", g_strdup(page_script));
    g_hash_table_insert(values, "chart_library", read_chart_library());
    g_hash_table_insert(values, "version", g_strdup(TENURE_VERSION));
    g_autoptr(GRegex) place = g_regex_new("\\{\\{(\\w+)\\}\\}", 0, 0, nullptr);
    g_autofree char *html = g_regex_replace_eval(place, page_template, -1, 0, 0, fill_in, values, nullptr);
    file_write(path, html, strlen(html));
}
