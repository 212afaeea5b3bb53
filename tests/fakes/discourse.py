"""A Discourse forum: lists in pages, topics 20 posts at a time, private categories, and both forms of Solved."""

import hashlib
import hmac
import html
import json
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

from aiohttp import web

from tests.fakes.sites import FakeSite, sitemap

STAFF_KEY = "staff-key-for-the-fake-forum"
GENERAL, HELP, BUILDS, STAFF = 1, 5, 6, 9
_CHUNK, _WHISPER = 20, 4


def _problem(status, error_type):
    return web.json_response({"errors": [f"The forum says {error_type}."], "error_type": error_type}, status=status)


class FakeDiscourse(FakeSite):
    def __init__(self, prefix="", max_per_page=100):
        super().__init__()
        self.prefix, self.max_per_page = prefix, max_per_page
        self.offers_raw = True
        self.lists_solutions = False  # the newer plugin's `accepted_answers`
        self.login_required = False
        self.unnamed_categories = set()  # left out of site.json, as on large forums
        self.muted_categories, self.muted_tags = set(), set()  # by default, so also for anonymous callers
        self.has_sitemap = True
        self.clock = None  # With one, admin keys are held to their 60 requests a minute.
        self._keyed_requests = []
        self.topics = {}
        self.categories = {
            GENERAL: {"slug": "general"},
            HELP: {"slug": "help"},
            BUILDS: {"slug": "builds", "parent_category_id": HELP},
            STAFF: {"slug": "staff", "read_restricted": True},
        }
        self._now = datetime(2024, 1, 1, tzinfo=UTC)
        self._last_post_id = 0

    @property
    def url(self):
        return self.origin + self.prefix

    def _tick(self):
        self._now += timedelta(minutes=1)
        return self._now.strftime("%Y-%m-%dT%H:%M:%S.000Z")

    def add(self, title, *bodies, accepted=None, category=GENERAL, **fields):
        number = max(self.topics, default=0) + 1
        self.topics[number] = {
            "id": number,
            "title": title,
            "slug": f"topic-about-{number}",
            "archetype": "regular",
            "category_id": category,
            "visible": True,
            "created_at": self._tick(),
            "posts": [],
        } | fields
        for body in bodies:
            self.post(number, body)
        self.accept(number, accepted)
        return number

    def add_many(self, count, **fields):
        return [self.add(f"Question {place}", f"How does {place} go?", "Like so.", **fields) for place in range(count)]

    def load(self, saved):
        """Takes a topic as a forum once served it, with all its posts."""
        topic = {name: value for name, value in saved.items() if name not in ("post_stream", "suggested_topics")}
        topic["posts"] = saved["post_stream"]["posts"]
        topic["bumped_at"] = saved.get("last_posted_at") or saved["created_at"]
        self.topics[topic["id"]] = topic
        # It was saved from public view, even if its category has the number of our STAFF.
        self.categories[topic["category_id"]] = {"slug": f"category-{topic['category_id']}"}

    def post(self, number, body, **fields):
        topic = self.topics[number]
        place = topic["posts"][-1]["post_number"] + 1 if topic["posts"] else 1
        self._last_post_id += 1
        topic["bumped_at"] = self._tick()
        post = {
            "id": self._last_post_id,
            "topic_id": number,
            "post_number": place,
            "post_type": 1,
            "username": f"asker{number}" if place % 2 else "helper",
            "created_at": topic["bumped_at"],
        }
        topic["posts"].append(post | fields)
        self.edit(number, place, body)

    def edit(self, number, place, body):
        """Bumps nothing, so no list shows it."""
        post = next(post for post in self.topics[number]["posts"] if post["post_number"] == place)
        post |= {"raw": body, "cooked": f"<p>{html.escape(body)}</p>"}

    def accept(self, number, place):
        """Bumps nothing either, though lists show that the topic has a solution."""
        self.topics[number].pop("accepted_answer", None)
        if place:
            self.topics[number]["accepted_answer"] = {"post_number": place}

    def saved(self, number):
        """The topic as a file would hold it."""
        return self._topic_json(self.topics[number], self.topics[number]["posts"], len(self.topics[number]["posts"]))

    def webhook(self, secret, kind, record):
        """The body and headers of the call that the forum would make."""
        body = json.dumps({kind: record}).encode()
        signature = "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
        headers = {"X-Discourse-Event-Type": kind, "X-Discourse-Instance": self.url}
        return {"data": body, "headers": headers | {"X-Discourse-Event-Signature": signature}}

    def routes(self):
        pages = {
            "/latest.json": self._list,
            r"/c/{category:\d+}/show.json": self._category,
            r"/c/{slugs:.+}/{category:\d+}.json": self._list,
            "/site.json": self._site,
            "/about.json": self._about,
            r"/t/{topic:\d+}.json": self._topic,
            r"/t/{topic:\d+}/posts.json": self._topic,
        }
        routes = [web.get(self.prefix + path, self._admitting(page)) for path, page in pages.items()]
        return [*routes, web.get(self.prefix + r"/sitemap{part:(_1)?}.xml", self._sitemap)]

    async def _sitemap(self, request):
        if not self.has_sitemap or self.login_required:
            raise web.HTTPNotFound
        if not request.match_info["part"]:
            return sitemap({f"{self.url}/sitemap_1.xml": ""}, index=True)
        topics = [topic for topic in self.topics.values() if self._is_public(topic) and topic["visible"]]
        return sitemap({f"{self.url}/t/{topic['slug']}/{topic['id']}": topic["bumped_at"] for topic in topics})

    def _admitting(self, page):
        async def handle(request):
            key = request.headers.get("Api-Key")
            if key is not None and (key != STAFF_KEY or not request.headers.get("Api-Username")):
                return _problem(403, "invalid_access")
            if key is None and self.login_required:
                return _problem(403, "not_logged_in")
            if key and self.clock:
                self._keyed_requests = [at for at in self._keyed_requests if at > self.clock() - 60] + [self.clock()]
                if len(self._keyed_requests) > 60:
                    return _problem(429, "rate_limit")
            topic = self.topics.get(int(request.match_info.get("topic", 0)), {})
            if key is None and topic.get("archetype") == "private_message":
                return _problem(403, "not_logged_in")
            result = page(request, key is not None)
            return _problem(404, "not_found") if result is None else web.json_response(result)

        return handle

    def _is_public(self, topic):
        category = self.categories.get(topic["category_id"], {})
        return topic["archetype"] == "regular" and not topic.get("deleted_at") and not category.get("read_restricted")

    def _categories(self, staff):
        every = [
            {"id": number, "read_restricted": False, "notification_level": int(number not in self.muted_categories)}
            | fields
            for number, fields in self.categories.items()
        ]
        return [category for category in every if staff or not category["read_restricted"]]

    def _site(self, _, staff):
        return {"categories": [one for one in self._categories(staff) if one["id"] not in self.unnamed_categories]}

    def _category(self, request, staff):
        wanted = int(request.match_info["category"])
        return next(({"category": one} for one in self._categories(staff) if one["id"] == wanted), None)

    def _about(self, *_):
        return {"about": {"stats": {"topics_count": len(self.topics)}}}

    def _list(self, request, staff):
        query = request.query
        topics = [
            topic
            for topic in list(self.topics.values())
            if not topic.get("deleted_at") and (staff or (self._is_public(topic) and topic["visible"]))
        ]
        if wanted := int(request.match_info.get("category", 0)):
            under = {number for number, one in self.categories.items() if one.get("parent_category_id") == wanted}
            topics = [topic for topic in topics if topic["category_id"] in {wanted, *under}]
        muted = self.muted_categories - {wanted}
        topics = [
            one
            for one in topics
            if one["category_id"] not in muted and not any(tag in one.get("tags", ()) for tag in self.muted_tags)
        ]
        if query.get("solved") == "yes":
            topics = [topic for topic in topics if "accepted_answer" in topic]
        if query.get("order") == "created":
            topics.sort(key=lambda topic: (topic["created_at"], topic["id"]), reverse=query.get("ascending") != "true")
        else:
            topics.sort(key=lambda topic: (bool(topic.get("pinned")), topic["bumped_at"]), reverse=True)
        size, page = min(int(query.get("per_page", 30)), self.max_per_page), int(query.get("page", 0))
        listing = {"topics": [self._line(topic) for topic in topics[page * size : (page + 1) * size]]}
        if len(listing["topics"]) == size:  # as on a real forum, even when the next page is empty
            listing["more_topics_url"] = (
                f"{request.path.removesuffix('.json')}?{urlencode({**query, 'page': page + 1})}"
            )
        return {"topic_list": listing}

    def _line(self, topic):
        names = ("id", "title", "slug", "created_at", "bumped_at", "category_id", "visible", "closed", "pinned")
        counts = {"posts_count": len(topic["posts"]), "has_accepted_answer": "accepted_answer" in topic}
        return {name: topic[name] for name in names if name in topic} | counts | {"views": len(self.requests)}

    def _topic(self, request, staff):
        topic = self.topics.get(int(request.match_info["topic"]))
        if topic is None or not (staff or self._is_public(topic)):
            return None
        posts = [post for post in topic["posts"] if staff or post["post_type"] != _WHISPER]
        if not (self.offers_raw and "include_raw" in request.query):
            posts = [{name: value for name, value in post.items() if name != "raw"} for post in posts]
        if request.path.endswith("/posts.json"):
            wanted = set(map(int, request.query.getall("post_ids[]", ())[:_CHUNK]))
            return {"id": topic["id"], "post_stream": {"posts": [post for post in posts if post["id"] in wanted]}}
        return self._topic_json(topic, posts, _CHUNK)

    def _topic_json(self, topic, posts, chunk):
        given = {name: value for name, value in topic.items() if name not in ("posts", "bumped_at")}
        if self.lists_solutions and "accepted_answer" in given:
            given["accepted_answers"] = [given.pop("accepted_answer")]
        return given | {"post_stream": {"posts": posts[:chunk], "stream": [post["id"] for post in posts]}}
