"""One repository on GitHub: issues, pull requests, releases and files over REST, and discussions over GraphQL.

GraphQL queries are told apart by their names and are not parsed, so this does not check them against the schema.
"""

import base64
import hashlib
import re
import time
from datetime import UTC, datetime, timedelta

from aiohttp import web

from tests.fakes.sites import FakeSite

TOKEN = "token-for-the-fake-github"


def _problem(status, message):
    return web.json_response({"message": message}, status=status)


def _sha(text):
    return hashlib.sha1(text.encode()).hexdigest()


class FakeGitHub(FakeSite):
    def __init__(self, per_page=100):
        super().__init__()
        self.per_page = per_page
        self.name = "acme/engine"
        self.facts = {"private": False, "has_issues": True, "has_discussions": True, "default_branch": "main"}
        self.issues, self.comments, self.originals, self.transferred, self.discussions = {}, {}, {}, {}, {}
        self.marked_duplicates = {}  # by a comment. `originals` are by "Close as duplicate".
        self.knows_duplicate_of = True
        self.branches, self.releases = {}, []
        self.most_listed_releases = 1000
        self.hourly_limit, self.spent = None, 0  # of the REST API. An Enterprise server has none by default.
        self.files, self.truncates_tree = {}, False
        self._now = datetime(2024, 1, 1, tzinfo=UTC)
        self._last_number = self._last_id = 0

    @property
    def url(self):
        return f"{self.origin}/{self.name}"

    @property
    def environment(self):
        return {"GITHUB_SERVER_URL": self.origin}

    def _tick(self):
        self._now += timedelta(minutes=1)
        self._last_id += 1
        return self._now.strftime("%Y-%m-%dT%H:%M:%SZ")

    def add_issue(self, title, body, *comments, **fields):
        self._last_number = number = self._last_number + 1
        now = self._tick()
        issue = {"number": number, "title": title, "body": body, "user": {"login": "asker"}, "state": "open"}
        self.issues[number] = issue | {"id": self._last_id, "created_at": now, "updated_at": now} | fields
        self.comments[number] = []
        for comment in comments:
            self.comment(number, comment)
        return number

    def add_pull(self, title, body="", *, merged=True, branch="main"):
        number = self.add_issue(title, body, pull_request={"merged_at": None})
        self.branches[number] = branch
        if merged:
            self.merge(number)
        return number

    def merge(self, number):
        now = self._tick()
        self.issues[number] |= {"state": "closed", "updated_at": now, "pull_request": {"merged_at": now}}

    def add_release(self, tag, **fields):
        release = {"tag_name": tag, "name": None, "published_at": self._tick(), "target_commitish": "main"}
        self.releases.insert(0, release | {"id": self._last_id, "html_url": f"{self.url}/releases/tag/{tag}"} | fields)

    def comment(self, number, body):
        self.issues[number]["updated_at"] = now = self._tick()
        self.comments[number].append({"id": self._last_id, "body": body, "user": {"login": "ada"}, "created_at": now})

    def add_discussion(self, title, body, number=None, **fields):
        self._last_number += number is None
        number = number or self._last_number
        post = self._post(f"{self.url}/discussions/{number}", body)
        heading = {"number": number, "title": title, "closed": False, "answer": None, "updatedAt": post["createdAt"]}
        self.discussions[number] = post | heading | {"comments": []} | fields
        return number

    def discuss(self, number, body, under=None, **fields):
        discussion = self.discussions[number]
        post = self._post(f"{discussion['url']}#discussioncomment-{self._last_id}", body) | fields
        discussion["updatedAt"] = post["createdAt"]
        (under["replies"] if under else discussion["comments"]).append(post)
        return post

    def _post(self, url, body):
        now, author = self._tick(), {"login": "ada", "type": "User"}
        return {"id": f"D_{self._last_id}", "url": url, "body": body, "createdAt": now, "author": author, "replies": []}

    def routes(self):
        repository = "/api/v3/repos/{owner}/{name}"
        pages = {
            repository: self._repository,
            f"{repository}/issues": self._list,
            f"{repository}/git/trees/main": self._tree,
            f"{repository}/git/blobs/{{sha}}": self._blob,
            f"{repository}/pulls": self._pulls,
            f"{repository}/releases": self._releases,
            f"{repository}/issues/{{number}}": self._one_issue,
            f"{repository}/issues/{{number}}/comments": self._comments,
        }
        routes = [web.get(path, self._admitting(page)) for path, page in pages.items()]
        return [*routes, web.post("/api/graphql", self._graphql)]

    def _admitting(self, page):
        async def handle(request):
            token = request.headers.get("Authorization")
            if token not in (None, f"Bearer {TOKEN}"):
                return _problem(401, "Bad credentials")
            name = f"{request.match_info['owner']}/{request.match_info['name']}"
            if name == "acme/elsewhere":
                return web.json_response(self.transferred[int(request.match_info["number"])])
            if name.lower() != self.name or (self.facts["private"] and not token):
                return _problem(404, "Not Found")
            return self._counted(page, request) if self.hourly_limit else page(request)

        return handle

    def _counted(self, page, request):
        self.spent += 1
        response = _problem(403, "API rate limit exceeded") if self.spent > self.hourly_limit else page(request)
        facts = {"limit": self.hourly_limit, "remaining": max(self.hourly_limit - self.spent, 0)}
        facts["reset"] = int(time.time()) + 1800
        response.headers.update({f"x-ratelimit-{name}": str(value) for name, value in facts.items()})
        return response

    def _releases(self, request):
        if int(request.query.get("after", 0)) >= self.most_listed_releases:
            return _problem(422, f"Only the first {self.most_listed_releases} results are available.")
        return self._page(request, self.releases)

    def _repository(self, _):
        return web.json_response({"html_url": self.url} | self.facts)

    def issue_json(self, number):
        issue = self.issues[number]
        section = "pull" if "pull_request" in issue else "issues"
        return issue | {"html_url": f"{self.url}/{section}/{number}", "comments": len(self.comments[number])}

    def transfer(self, number):
        self.transferred[number] = self.issue_json(number) | {
            "html_url": f"{self.origin}/acme/elsewhere/issues/{number}"
        }
        del self.issues[number]

    def _page(self, request, items):
        """The next page is reached only by its link, as on large repositories."""
        if "page" in request.query:
            return _problem(422, "Pagination with the page parameter is not supported for large datasets.")
        start, size = int(request.query.get("after", 0)), min(int(request.query.get("per_page", 30)), self.per_page)
        link = {"Link": f'<{request.url.update_query(after=start + size)}>; rel="next"'}
        return web.json_response(items[start : start + size], headers=link if start + size < len(items) else {})

    def _list(self, request):
        state, field = request.query.get("state", "open"), f"{request.query.get('sort', 'created')}_at"
        issues = [self.issue_json(number) for number, issue in self.issues.items() if state in ("all", issue["state"])]
        issues.sort(key=lambda issue: issue[field], reverse=request.query.get("direction") != "asc")
        return self._page(request, issues)

    def _tree(self, request):
        if not self.files:
            return _problem(409, "Git Repository is empty.")
        tree = [
            {"path": path, "type": "blob", "mode": "100644", "sha": _sha(text), "size": len(text)}
            for path, text in self.files.items()
            if "recursive" in request.query or "/" not in path
        ]
        return web.json_response({"tree": tree[:1] if self.truncates_tree else tree, "truncated": self.truncates_tree})

    def _blob(self, request):
        text = next(text for text in self.files.values() if _sha(text) == request.match_info["sha"])
        return web.json_response({"content": base64.encodebytes(text.encode()).decode(), "encoding": "base64"})

    def _pulls(self, request):
        pulls = [self.issues[number] | {"base": {"ref": ref}} for number, ref in self.branches.items()]
        pulls.sort(key=lambda pull: pull["updated_at"], reverse=True)
        return self._page(request, [pull for pull in pulls if pull["state"] == request.query.get("state", "open")])

    def _one_issue(self, request):
        number = int(request.match_info["number"])
        if number in self.transferred:
            return web.Response(status=301, headers={"Location": f"/api/v3/repos/acme/elsewhere/issues/{number}"})
        return web.json_response(self.issue_json(number)) if number in self.issues else _problem(410, "Deleted")

    def _comments(self, request):
        number = int(request.match_info["number"])
        link = f"{self.url}/issues/{number}#issuecomment-"
        return self._page(request, [one | {"html_url": f"{link}{one['id']}"} for one in self.comments[number]])

    def _connection(self, items, after=None):
        start = int(after or 0)
        end = start + self.per_page
        more = {"hasNextPage": end < len(items), "endCursor": str(end)}
        return {"totalCount": len(items), "pageInfo": more, "nodes": items[start:end]}

    def _events(self, query, number):
        """A marking shows in the timelines of both the duplicate and its original."""
        if "duplicateOf" in query:
            original = self.originals.get(number)
            return [{"duplicateOf": original and {"url": f"{self.url}/issues/{original}"}}]
        pairs = [pair for pair in self.marked_duplicates.items() if number in pair]
        pairs = pairs[-int(re.search(r"last: (\d+)", query)[1]) :]
        return [{"canonical": {"url": f"{self.url}/issues/{original}"}} for _, original in pairs]

    async def _graphql(self, request):
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return _problem(401, "Requires authentication")
        posted = await request.json()
        given = posted["variables"]
        assert set(given) == set(re.findall(r"\$(\w+)", posted["query"]))
        data, after = {"repository": {"id": "R_1"}}, given.get("after")
        match re.search(r"query (\w+)", posted["query"])[1]:
            case "Original" if "duplicateOf" in posted["query"] and not self.knows_duplicate_of:
                return web.json_response({"errors": [{"message": "Field 'duplicateOf' doesn't exist"}]})
            case "Original":
                data["repository"] = {
                    "issue": {"timelineItems": {"nodes": self._events(posted["query"], given["number"])}}
                }
            case "Discussions":
                field = {"UPDATED_AT": "updatedAt", "CREATED_AT": "createdAt"}[given["order"]["field"]]
                lines = [one | {"comments": {"totalCount": len(one["comments"])}} for one in self.discussions.values()]
                lines.sort(key=lambda line: line[field], reverse=given["order"]["direction"] == "DESC")
                data["repository"] = {"discussions": self._connection(lines, after)}
            case "Discussion" if discussion := self.discussions.get(given["number"]):
                comments = [one | {"replies": self._connection(one["replies"])} for one in discussion["comments"]]
                data["repository"] = {"discussion": discussion | {"comments": self._connection(comments, after)}}
            case "Discussion":
                errors = [{"type": "NOT_FOUND", "message": "Could not resolve to a Discussion."}]
                return web.json_response({"data": {"repository": {"discussion": None}}, "errors": errors})
            case "Replies":
                comments = {one["id"]: one for topic in self.discussions.values() for one in topic["comments"]}
                data["node"] = {"replies": self._connection(comments[given["comment"]]["replies"], after)}
        return web.json_response({"data": data})
