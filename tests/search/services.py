"""Each service's replies, as its documentation and its clients describe them."""

from tests.mock_server import Answer


class WebService:
    field = ""

    def listing(self, total):
        """Answers any page of `total` results."""

        def answer(query):
            start = self.start(query)
            stop = min(start + self.page_size, total)
            return self.page(range(start, stop), stop if stop < total else None)

        return answer


def snippet(number, tag):
    return f"The <{tag}>ott</{tag.split()[0]}>er &amp; its\n {number} cubs."


class MediaWiki(WebService):
    kind, query, page_size, interval = "mediawiki", "srsearch", 100, 0.5
    error = Answer({"error": {"code": "badvalue", "info": "Bad <b>value</b>."}}), "says “Bad value"

    def start(self, query):
        return int(query.get("sroffset", 0))

    def page(self, numbers, following):
        mark = 'span class="searchmatch"'
        found = [{"title": f"Otter {n}", "snippet": snippet(n, mark)} for n in numbers]
        more = {"continue": {"sroffset": following, "continue": "-||"}} if following else {}
        return Answer({"batchcomplete": True, **more, "query": {"search": found}})


class SearXNG(WebService):
    kind, query, page_size, interval = "searxng", "q", 10, 1
    error = (
        Answer({"results": [], "unresponsive_engines": [["brave", "timeout"]]}),
        "brave: timeout",
    )

    def start(self, query):
        return (int(query["pageno"]) - 1) * self.page_size

    def page(self, numbers, _):
        found = [
            {
                "title": f"Otter {n}",
                "content": snippet(n, "b"),
                "url": f"https://example.org/{n}",
                "engines": ["bing"],
            }
            for n in numbers
        ]
        return Answer({"results": found, "unresponsive_engines": []})


class EuropePMC(WebService):
    kind, query, page_size, interval = "europepmc", "query", 100, 0.12
    field = "TITLE_ABS:"
    error = Answer({"errCode": 404, "errMsg": "Invalid page size"}), "Invalid page size"

    def start(self, query):
        return int(query["cursorMark"].strip("*") or 0)

    def page(self, numbers, following):
        found = [
            {
                "id": str(n),
                "source": "MED",
                "title": f"<i>Otter</i> {n}",
                "abstractText": f"<p>{snippet(n, 'i')}</p>",
            }
            for n in numbers
        ]
        more = {"nextCursorMark": str(following)} if following else {}
        return Answer(
            {"version": "6.9", "hitCount": len(found), **more, "resultList": {"result": found}}
        )


class Baidu(WebService):
    kind, query, page_size, interval = "baidu", "wd", 10, 5
    error = Answer({"antiFlag": 1}), "captcha"

    def start(self, query):
        return int(query["pn"])

    def page(self, numbers, _):
        results = "".join(
            f'<div tpl="{"www_struct" if n % 2 else "www_index"}" mu="https://example.org/{n}">'
            f'<h3><a href="https://example.org/link"><em>Otter</em> {n}</a></h3>'
            f'<span class="c-gap summary-text_560AW">{snippet(n, "em")}</span></div>'
            for n in numbers
        )
        advert = '<div tpl="ad" mu="https://example.org/buy"><h3>Buy now</h3></div>'
        return Answer(f"<html><body>{advert}{results or '抱歉，未找到相关结果。'}</body></html>")


SERVICES = [MediaWiki(), SearXNG(), EuropePMC(), Baidu()]


def answer_with_titles(*titles, snippet=""):
    """MediaWiki's reply with these pages."""
    return Answer({"query": {"search": [{"title": title, "snippet": snippet} for title in titles]}})
