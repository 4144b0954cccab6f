/* style.c - the style sheet. */
#include "style.h"

static const char frame[] =
    ":root{color-scheme:light dark;--paper:#fdfcf9;--panel:#f3f1ea;\n"
    "--ink:#1f2328;--soft:#5c6169;--rule:#dad6cb;--link:#1a5699;\n"
    "--seen:#6b4a94;--bar:#7ba3cf;--mark:#ffe9a0}\n"
    "@media(prefers-color-scheme:dark){:root{--paper:#16181c;\n"
    "--panel:#22252b;--ink:#e0dfdb;--soft:#a0a5ae;--rule:#3b3f47;\n"
    "--link:#8ab8f0;--seen:#c0a6e6;--bar:#4f7aab;--mark:#5e4c10}}\n"
    "*{box-sizing:border-box}\n"
    "html{-webkit-text-size-adjust:100%;text-size-adjust:100%}\n"
    "body{max-width:76rem;margin:0 auto;padding:0 clamp(1rem,4vw,2.5rem);\n"
    "background:var(--paper);color:var(--ink);overflow-wrap:anywhere;\n"
    "font:1rem/1.5 system-ui,'Segoe UI',Roboto,'Liberation Sans',sans-serif}\n"
    "a{color:var(--link);text-decoration:none}\n"
    "a:hover,.text a,.notice a{text-decoration:underline}\n"
    ":focus-visible{outline:2px solid var(--link);outline-offset:2px}\n"
    "h1{font-size:clamp(1.35rem,4vw,1.75rem);line-height:1.25;margin:0 0 .4rem}\n"
    "h2{font-size:1rem;margin:0 0 .5rem}\n"
    "main{margin:1.75rem 0 3rem}\n"
    "mark{background:var(--mark);color:inherit;border-radius:2px}\n"
    "code{font-size:.9em}\n"
    ".meta{color:var(--soft);font-size:.875rem;margin:0}\n"
    ".meta b{color:var(--ink);font-weight:600}\n"
    "time{white-space:nowrap}\n"
    ".aside,.skip:not(:focus){position:absolute;width:1px;height:1px;\n"
    "overflow:hidden;clip-path:inset(50%);white-space:nowrap}\n"
    "body>header{display:flex;flex-wrap:wrap;align-items:center;gap:.5rem 1rem;\n"
    "justify-content:space-between;padding:.8rem 0;\n"
    "border-bottom:1px solid var(--rule)}\n"
    ".home{font-weight:700;color:var(--ink)}\n"
    "form{display:flex;gap:.4rem;flex:0 1 26rem;min-width:0}\n"
    "input,button{font:inherit;color:inherit;padding:.35rem .7rem;\n"
    "border:1px solid var(--soft);border-radius:5px;background:none}\n"
    "input{flex:1;min-width:0}\n"
    "button{background:var(--panel);cursor:pointer;white-space:nowrap}\n"
    ".notice{padding:.6rem 1rem;background:var(--panel);border-radius:5px}\n"
    ".pages{display:flex;flex-wrap:wrap;gap:.5rem;margin:1.5rem 0}\n"
    ".pages a{padding:.4rem .9rem;border:1px solid var(--rule);border-radius:5px}\n";

static const char lists[] =
    "section{margin-top:1.75rem}\n"
    ".list{list-style:none;margin:1rem 0;padding:0}\n"
    ".list li{padding:.6rem 0;border-top:1px solid var(--rule)}\n"
    ".list li>a{font-weight:600}\n"
    ".list li>a:visited{color:var(--seen)}\n"
    ".rows li{display:flex;flex-wrap:wrap;gap:0 1.5rem;align-items:baseline;\n"
    "justify-content:space-between}\n"
    ".about{flex:1;color:var(--soft)}\n"
    ".hits{max-width:48rem}\n"
    ".hits p{margin:.1rem 0 0}\n"
    ".help{display:grid;grid-template-columns:auto 1fr;gap:.4rem 1.5rem}\n"
    ".help dd{margin:0;color:var(--soft)}\n"
    ".chart{display:flex;flex-direction:row-reverse;overflow-x:auto;gap:4px;\n"
    "margin:1.25rem 0;position:relative}\n"
    ".year{flex:1 0 7.5rem;display:grid;gap:0 1px;position:relative;\n"
    "grid-template:4.5rem auto/repeat(12,minmax(0,1fr));\n"
    "container-type:inline-size}\n"
    ".year b{grid-area:2/1/3/13;border-top:1px solid var(--soft);\n"
    "color:var(--soft);font-size:.8rem;font-weight:400;text-align:center}\n"
    ".year a{grid-row:1;--fill:var(--bar);\n"
    "background:linear-gradient(to top,var(--fill) var(--h),#0000 0)}\n"
    ".year a:hover,.year a:focus,.year [aria-current]{--fill:var(--link);\n"
    "outline-offset:-2px}\n"
    "@container(min-width:20rem){.year a{position:relative}\n"
    ".year a span{top:100%;width:100%;height:auto;clip-path:none;\n"
    "font-size:.7rem;text-align:center}.year b{padding-top:1rem}}\n";

static const char articles[] =
    ".text{margin:1.25rem 0;\n"
    "font:1.125rem/1.55 Charter,'Iowan Old Style',Georgia,'Liberation Serif',serif}\n"
    ".text p{max-width:40rem;margin:0 0 .85em}\n"
    "pre{margin:0 0 1em;overflow-x:auto;scrollbar-width:thin;tab-size:8;\n"
    "font:.85rem/1.3 ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace}\n"
    ".signature{color:var(--soft)}\n"
    "blockquote{margin:0 0 .85em;padding-left:.8em;color:var(--soft);\n"
    "border-left:3px solid var(--rule)}\n"
    "summary{width:fit-content;margin-bottom:1em;padding:.15rem .7rem;\n"
    "border-radius:1rem;background:var(--panel);color:var(--soft);cursor:pointer;\n"
    "font:.85rem/1.6 system-ui,'Liberation Sans',sans-serif}\n"
    "main>article{margin-top:1.5rem;padding-top:1.5rem;\n"
    "border-top:1px solid var(--rule)}\n"
    ".tree{font-size:.875rem}\n"
    ".tree ul{list-style:none;margin:0;padding:0}\n"
    ".tree ul ul{margin-left:.45rem}\n"
    ".tree li li{position:relative;padding-left:.6rem;\n"
    "border-left:1px solid var(--bar)}\n"
    ".tree li li:last-child{border-color:#0000}\n"
    ".tree li li:before{content:'';position:absolute;left:-1px;top:0;\n"
    "width:.6rem;height:.9rem;border:solid var(--bar);border-width:0 0 1px 1px}\n"
    ".tree li div{display:flex;gap:.75rem;justify-content:space-between;\n"
    "padding:.2rem .35rem;border-radius:4px;color:var(--soft)}\n"
    ".tree li a{overflow:hidden;text-overflow:ellipsis;white-space:nowrap}\n"
    ".tree li a:visited{color:var(--seen)}\n"
    ".tree time{font-size:.8rem}\n"
    ".tree li .here{background:var(--panel);font-weight:700}\n"
    ".tree li .here a{color:var(--ink)}\n"
    ".tree i{display:block;padding:0 .35rem .2rem;color:var(--soft)}\n"
    "@media(min-width:66rem){.thread{display:grid;gap:2.5rem;align-items:start;\n"
    "grid-template-columns:minmax(0,1fr) 37%}\n"
    ".tree{position:sticky;top:1rem;max-height:calc(100vh - 2rem);\n"
    "overflow-y:auto}}\n"
    "@media(max-width:40rem){form{flex-grow:1}pre{font-size:.75rem}\n"
    ".rows li,.rows span{display:block}.tree li div{padding-block:.35rem}\n"
    ".tree ul ul{margin-left:.3rem}.tree li li{padding-left:.4rem}\n"
    ".tree li li:before{width:.5rem;height:1.05rem}.help{display:block}\n"
    ".help dd{margin-bottom:.5rem}}\n";

void
style_add(struct buf *b)
{
	buf_add_string(b, frame);
	buf_add_string(b, lists);
	buf_add_string(b, articles);
	/* Our Content-Security-Policy forbids style attributes. */
	for (int month = 1; month <= 12; month++)
		buf_printf(b, ".m%d{grid-column:%d}\n", month, month);
	for (int step = 1; step <= STYLE_BAR_STEPS; step++)
		buf_printf(b, ".h%d{--h:%d%%}\n", step,
		    100 * step / STYLE_BAR_STEPS);
}
