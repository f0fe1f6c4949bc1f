/* One page that needs nothing else: no script, and nothing to fetch. */
#include <string.h>

#include "base/str.h"
#include "render/internal.h"

/* A section's table, which scrolls in its box or, on a phone, stacks its cells. A grid never
 * stacks. */

enum { ROWS_IN_VIEW = 15, MAX_UNWRAPPED_LENGTH = 32, MAX_SLIM_COLUMNS = 6 };

typedef struct {
    const Section *section;
    const char **layouts; /* the class of each column */
} Table;

static const char *layout_of(const Section *section, size_t column)
{
    bool has_only_numbers = !section->is_grid;
    FOR_EACH (const Row, row, section->rows) {
        const char *text = row->cells.items[column].text;
        if (strlen(text) > MAX_UNWRAPPED_LENGTH)
            return "prose";
        has_only_numbers &= text[strspn(text, str_ends(text, "%") ? DIGITS ".%" : DIGITS)] == '\0';
    }
    return has_only_numbers ? "number" : "brief";
}

/* It stays in view as a phone scrolls sideways, so it must be narrow: it may break after a '_'. */
static void add_row_name(Text *out, const char *name)
{
    Text safe = {0};
    text_add(&safe, "");
    xml_add(&safe, name);
    text_add(out, "<th scope=\"row\">");
    for (const char *at = safe.data; *at; at++) {
        text_add_char(out, *at);
        if (*at == '_' && at > safe.data && at[-1] != '_' && at[1] != '_')
            text_add(out, "<wbr>");
    }
    text_add(out, "</th>");
    text_free(&safe);
}

static void add_row(Text *out, const Table *table, const Row *row)
{
    text_add(out, "<tr>");
    for (size_t i = 0; i < row->cells.count; i++) {
        Phrase cell = row->cells.items[i];
        if (i == 0 && table->section->is_grid) {
            add_row_name(out, cell.text);
            continue;
        }
        text_printf(out, "<td class=\"%s %s", table->layouts[i], html_class_of(cell.tone));
        /* On a phone a row is a paragraph, in which each cell repeats the head of its column. */
        if (i && !table->section->is_grid) {
            text_add(out, "\" data-head=\"");
            xml_add(out, table->section->columns.items[i]);
        }
        text_add(out, "\">");
        html_add_words(out, cell.text);
        text_add(out, "</td>");
    }
    text_add(out, "</tr>\n");
    if (row->hosts.count) {
        text_printf(out, "<tr class=\"under\"><td colspan=\"%zu\">", row->cells.count);
        html_add_hosts(out, &row->hosts);
        text_add(out, "</td></tr>\n");
    }
}

static void add_rows(Text *out, const Table *table, size_t first, size_t end)
{
    const Section *section = table->section;
    /* A slim grid fits a desk's screen, where it needs no scrolling of its own. */
    const char *sort = !section->is_grid                            ? " list"
                       : section->columns.count <= MAX_SLIM_COLUMNS ? " grid slim"
                                                                    : " grid";
    text_printf(out, "<div class=\"box%s\"><table>\n", sort);
    if (section->columns.count > 1) {
        text_add(out, "<thead><tr>");
        for (size_t i = 0; i < section->columns.count; i++) {
            text_printf(out, "<th scope=\"col\" class=\"%s\">", table->layouts[i]);
            html_add_words(out, section->columns.items[i]);
            text_add(out, "</th>");
        }
        text_add(out, "</tr></thead>\n");
    }
    text_add(out, "<tbody>\n");
    for (size_t i = first; i < end; i++)
        add_row(out, table, &section->rows.items[i]);
    text_add(out, "</tbody></table></div>\n");
}

static void html_add_table(Text *out, const Section *section)
{
    Arena scratch = {0};
    Table table = {section, ARENA_ARRAY(&scratch, const char *, section->columns.count)};
    size_t count = section->rows.count,
           in_view = section->is_grid ? count : html_count_in_view(count, ROWS_IN_VIEW);
    for (size_t i = 0; i < section->columns.count; i++)
        table.layouts[i] = layout_of(section, i);
    add_rows(out, &table, 0, in_view);
    if (in_view < count) {
        html_open_fold(out, count - in_view, "rows");
        add_rows(out, &table, in_view, count);
        text_add(out, "</details>\n");
    }
    arena_free(&scratch);
}

/* The look of the page: light or dark as the reader's system is, from a phone to a desk. */

/* A class of a tone sets --tone, and whatever has that class decides what to paint with it. */
static const char colours[] =
    ":root{color-scheme:light dark;--page:#f6f7f9;--card:#fff;--ink:#1c2128;--faint:#59636e;\n"
    " --line:#d8dde3;--calm:#ccd4dd;--link:#1f5fbf;--bad:#c0262d;--doubtful:#8f5e00;\n"
    " --good:#17753a;--mono:ui-monospace,Menlo,Consolas,monospace}\n"
    "@media screen and (prefers-color-scheme:dark){:root{--page:#101317;--card:#191d23;\n"
    " --ink:#e3e7ec;--faint:#9aa4b0;--line:#303740;--calm:#3b444f;--link:#7db1ff;--bad:#ff8078;\n"
    " --doubtful:#e2b04a;--good:#5cc97c}}\n"
    ".plain,.strong{--tone:var(--ink)}.faint{--tone:var(--faint)}.bad{--tone:var(--bad)}\n"
    ".doubtful{--tone:var(--doubtful)}.good{--tone:var(--good)}\n"
    ".faint,td,h1 span,.label{color:var(--tone,inherit)}\n"
    ".c0{background:#3b75c4}.c1{background:#e69f00}.c2{background:#009e73}.c3{background:#cc79a7}\n"
    ".c4{background:#56b4e9}.c5{background:#d55e00}.c6{background:#8a6fd1}.c7{background:#8b949e}"
    "\n";

static const char layout[] =
    "*{box-sizing:border-box}\n"
    "body{font:15px/1.45 system-ui,sans-serif;color:var(--ink);background:var(--page);\n"
    " max-width:74rem;margin:0 auto;padding:2rem 1.25rem 4rem;overflow-wrap:break-word;\n"
    " -webkit-text-size-adjust:100%;print-color-adjust:exact}\n"
    "p,ul,pre,figure{margin:0;padding:0}ul{list-style:none}i{font-style:normal}\n"
    ".strong{font-weight:600}\n"
    /* Such a word moves to the next line as one, and breaks only if no line could hold it. */
    ".whole{display:inline-block;max-width:100%}table .whole{white-space:nowrap}\n"
    "header{padding:1.1rem 1.25rem;background:var(--card);border:1px solid var(--line);\n"
    " border-top:4px solid var(--tone);border-radius:6px}\n"
    "h1{font-size:1.6rem;line-height:1.2;margin:0 0 .4rem;font-weight:600}\n"
    "h1 span{font-weight:800;letter-spacing:.02em}h1+p{font-size:1.1rem;margin-bottom:.2rem}\n"
    "h2{font-size:1.15rem;margin:2.2rem 0 .6rem}h2+p{margin:-.4rem 0 .7rem}\n"
    "summary{cursor:pointer}.more>summary,.hosts>summary{color:var(--link)}\n"
    ".more>summary{padding:.6rem 0}\n"
    "code,pre{font:13px/1.6 var(--mono);color:var(--ink)}\n"
    "code{white-space:pre;padding:.1rem .35rem;border-radius:4px;background:#8882}\n"
    ".hosts{font-size:14px;line-height:1.8;overflow-x:auto}\n"
    "summary code{background:none;color:var(--faint);padding:0 0 0 .3rem}\n"
    ".names{max-height:16rem;overflow:auto;margin:.3rem 0;padding:.4rem .6rem;border-radius:4px;\n"
    " background:#8881}.names pre{column-gap:2ch}\n";

static const char entries[] =
    "article{display:grid;grid-template-columns:6.5rem minmax(0,1fr);gap:0 .75rem;\n"
    " margin-bottom:.4rem;padding:.65rem 1rem;background:var(--card);border-radius:6px;\n"
    " border:1px solid var(--line);border-left:4px solid var(--tone)}\n"
    "article.faint,article.strong{color:inherit;font-weight:inherit}\n"
    ".label{font-size:13px;font-weight:700;line-height:22px}\n"
    "article p.faint{font-size:14px}article .hosts{margin-top:.15rem}\n";

static const char tables[] =
    /* The two covers scroll with the table, and so uncover a shadow where it goes on. */
    ".box{overflow:auto;border:1px solid var(--line);border-radius:6px;background:\n"
    " linear-gradient(var(--card),var(--card)) right/16px 100% no-repeat local,\n"
    " linear-gradient(var(--card),var(--card)) bottom/100% 16px no-repeat local,\n"
    " linear-gradient(to left,#8888,transparent) right/14px 100% no-repeat,\n"
    " linear-gradient(to top,#8888,transparent) bottom/100% 14px no-repeat var(--card)}\n"
    "table{border-spacing:0;width:100%;font-size:14px;font-variant-numeric:tabular-nums}\n"
    "th,td{text-align:left;vertical-align:top;padding:.4rem .75rem}\n"
    "thead th{font-size:13px;font-weight:600;color:var(--faint);vertical-align:bottom;\n"
    " border-bottom:1px solid var(--line)}\n"
    "tr+tr>*{border-top:1px solid var(--line)}\n"
    "td.brief{white-space:nowrap}.number{text-align:right}\n"
    "td.prose{min-width:15rem;max-width:40rem}td.bad,td.doubtful{font-weight:600}\n"
    ".under>td{border:0;padding-top:0;max-width:0}\n"
    ".grid{max-height:90vh}.grid th{position:sticky;background:var(--card)}\n"
    ".grid thead th{top:0;z-index:1;font-size:14px;color:var(--ink)}\n"
    ".grid th:first-child{left:0;width:30%;border-right:1px solid var(--line)}\n"
    ".grid thead th:first-child{z-index:2;color:var(--faint)}\n"
    ".grid tbody th{font:13px/20px var(--mono)}.grid tr td{white-space:normal;min-width:6.5rem}\n"
    ".grid td:is(.bad,.doubtful,.good){background:color-mix(in srgb,var(--tone) 9%,transparent)}\n";

static const char charts[] =
    "figure{margin-bottom:1rem}\n"
    ".bar{display:flex;gap:2px;height:1.1rem;margin:.25rem 0;min-width:2.5rem}\n"
    ".bar i{min-width:3px;border-radius:2px}\n"
    ".keys{display:flex;flex-wrap:wrap;gap:.1rem 1.1rem;font-size:13px}.keys li{min-width:0}\n"
    ".keys "
    "i{display:inline-block;width:.65rem;height:.65rem;margin-right:.35rem;border-radius:2px}\n";

static const char timelines[] =
    ".legend{margin-bottom:.6rem}.legend i{width:1.6rem;height:18px;vertical-align:middle}\n"
    ".timeline{padding:0 .9rem .6rem;background:var(--card);border:1px solid var(--line);\n"
    " border-radius:6px}\n"
    ".axis,.lane>summary{display:grid;grid-template-columns:11rem minmax(0,1fr);gap:0 .6rem;\n"
    " align-items:center;padding:3px 0}\n"
    ".lane>summary::-webkit-details-marker{display:none}.lane>summary:hover{background:#8881}\n"
    ".axis{position:sticky;top:0;z-index:2;padding-top:.6rem;background:var(--card)}\n"
    ".who{font:13px/18px var(--mono);white-space:pre;overflow:hidden;text-overflow:ellipsis}\n"
    ".who:before{content:'\\25b8\\a0';color:var(--link)}[open]>*>.who:before{content:'\\25be\\a0'}"
    "\n"
    ".track{position:relative;height:18px}.track>*{position:absolute;height:100%;min-width:3px}\n"
    ".axis .track>*{font-size:12px;color:var(--faint);white-space:nowrap;padding-left:4px;\n"
    " border-left:1px solid var(--faint)}\n"
    ".lane .track,.silent{background:repeating-linear-gradient(90deg,var(--faint) 0 2px,\n"
    " transparent 0 6px) center/100% 1px no-repeat}\n"
    ".track i,.legend i:not(.silent){font:700 12px/18px system-ui,sans-serif;color:var(--card);\n"
    " background:var(--tone);text-indent:5px;white-space:nowrap;overflow:hidden;border-radius:2px}"
    "\n"
    ".track i{z-index:1;box-shadow:1px 0 var(--card)}\n"
    ".track i span{position:absolute;inset:0 4px 0 14px;font-weight:500;overflow:hidden;\n"
    " text-overflow:ellipsis}\n"
    ".track .plain,.legend .plain{--tone:var(--calm);z-index:0}\n"
    ".track .strong,.legend .strong{--tone:var(--link)}\n"
    ".track i.bad,.legend i.bad{background-image:repeating-linear-gradient(135deg,#0001 0 3px,\n"
    " transparent 0 7px)}\n"
    ".lane>div{margin:.2rem 0 .6rem 11.6rem;font-size:14px}\n";

static const char other_media[] =
    "@media (min-width:60rem){wbr{display:none}.slim{overflow:visible;max-height:none}}\n"
    "@media (max-width:60rem){\n"
    " .axis "
    ".track>:first-child:nth-last-child(n+5)~:is(:nth-child(even),:nth-child(7)){display:none}}\n"
    "@media (max-width:40rem){body{padding:.75rem .75rem 3rem}h1{font-size:1.35rem}\n"
    " header{padding:.9rem}h1+p{font-size:1rem}article{display:block;padding:.55rem .75rem}\n"
    " th,td{padding:.4rem .55rem}.grid tbody th{font-size:12px;min-width:9.5rem;max-width:9.5rem}\n"
    " .axis,.lane>summary{grid-template-columns:minmax(0,1fr)}.lane>div{margin-left:0}\n"
    " .track i span{display:none}\n"
    " .list .whole{white-space:normal}\n"
    " .list thead,.list td:empty{display:none}.list :is(table,tbody){display:block}\n"
    " .list tr{display:flex;flex-wrap:wrap;gap:0 1rem;padding:.5rem .75rem}\n"
    " .list tr+tr{border-top:1px solid var(--line)}.list tr.under{border:0;padding-top:0}\n"
    " .list tr "
    "td{padding:0;border:0;min-width:0;max-width:100%;white-space:normal;text-align:left}\n"
    " .list td:first-child{width:100%}.list td:first-child:not(:last-child){font-weight:600}\n"
    " [data-head]:before{content:attr(data-head) ': ';color:var(--faint);font-weight:400}}\n"
    "@media print{body{background:none}.grid,.names{max-height:none}\n"
    " article,figure,tr{break-inside:avoid}}\n";

static void html_add_style(Text *out)
{
    text_printf(out, "<style>\n%s%s%s%s%s%s%s</style>\n", colours, layout, entries, tables, charts,
                timelines, other_media);
}

enum { ENTRIES_IN_VIEW = 10 };

static void add_head(Text *out, const Page *page)
{
    text_add(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
    text_printf(out, "<title>clreport %s%s%s</title>\n", page->command, page->is_gate ? ": " : "",
                page->is_gate ? verdict_word(page->verdict) : "");
    html_add_style(out);
    text_add(out, "</head>\n");
}

static void add_header(Text *out, const Page *page)
{
    text_printf(out, "<header class=\"%s\"><h1>clreport %s",
                html_class_of(page->is_gate ? verdict_tone(page->verdict) : TONE_PLAIN),
                page->command);
    if (page->is_gate)
        text_printf(out, ": <span>%s</span>", verdict_word(page->verdict));
    text_add(out, "</h1>");
    html_add_element(out, "p", TONE_PLAIN, page->conclusion);
    html_add_element(out, "p", TONE_FAINT, page->dates);
    text_add(out, "</header>\n");
}

static void add_entry(Text *out, const Entry *entry)
{
    text_printf(out, "<article class=\"%s\"><div class=\"label\">", html_class_of(entry->tone));
    html_add_words(out, entry->label);
    text_add(out, "</div>\n<div>");
    html_add_element(out, "p", TONE_STRONG, entry->subject);
    text_add_char(out, '\n');
    html_add_element(out, "p", TONE_PLAIN, entry->message);
    for (size_t i = 0; i < entry->details.count; i++)
        html_add_element(out, "p", TONE_FAINT, entry->details.items[i]);
    html_add_hosts(out, &entry->hosts);
    text_add(out, "</div></article>\n");
}

static void add_entries(Text *out, const Section *section)
{
    size_t count = section->entries.count, in_view = html_count_in_view(count, ENTRIES_IN_VIEW);
    for (size_t i = 0; i < count; i++) {
        if (i == in_view)
            html_open_fold(out, count - in_view, "entries");
        add_entry(out, &section->entries.items[i]);
    }
    text_add(out, in_view < count ? "</details>\n" : "");
}

static void add_section(Text *out, const Section *section)
{
    text_add(out, "<section>");
    html_add_element(out, "h2", TONE_PLAIN, section->heading);
    html_add_element(out, "p", TONE_FAINT, section->lead);
    text_add_char(out, '\n');
    add_entries(out, section);
    html_add_chart(out, section);
    if (section->rows.count)
        html_add_table(out, section);
    if (section->timeline.lanes.count)
        html_add_timeline(out, &section->timeline);
    text_add(out, "</section>\n");
}

static void write_page(const Terminal *terminal, const Page *page)
{
    Text *out = terminal->out;
    add_head(out, page);
    text_add(out, "<body>\n");
    add_header(out, page);
    text_add(out, "<main>\n");
    FOR_EACH (const Section, section, page->sections)
        add_section(out, section);
    text_add(out, "</main>\n</body>\n</html>\n");
}

const Renderer html_renderer = {.page = write_page};
