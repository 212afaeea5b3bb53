"""What links lead to: GitHub's Actions and gists, the storage that they point to, and a paste site."""

from aiohttp import web

from tests.fakes.github import TOKEN, FakeGitHub
from tests.fakes.sites import FakeSite

GIST_CONTENT_LIMIT = 1 << 20


class FakeFiles(FakeSite):
    """Serves `texts` by their paths."""

    def __init__(self):
        super().__init__()
        self.texts = {}

    def routes(self):
        async def serve(request):
            text = self.texts.get(request.path)
            return web.Response(status=404) if text is None else web.Response(text=text)

        return [web.get("/{path:.*}", serve)]


class FakeGitHubLogs(FakeGitHub):
    def __init__(self, storage):
        super().__init__()
        self.storage, self.runs, self.gists = storage, {}, {}

    def add_job(self, run, log, conclusion="failure"):
        finished = self._tick()
        job = {"id": 9000 + self._last_id, "conclusion": conclusion, "completed_at": finished}
        self.runs.setdefault(run, []).append(job)
        self.storage.texts[f"/jobs/{job['id']}"] = "".join(f"{finished} {line}\n" for line in log.splitlines())
        return job["id"]

    def add_gist(self, gist, text, name="build.log"):
        self.storage.texts[f"/raw/{gist}"] = text
        file = {"size": len(text), "raw_url": f"{self.storage.origin}/raw/{gist}"}
        cut = {"content": text[:GIST_CONTENT_LIMIT], "truncated": len(text) > GIST_CONTENT_LIMIT}
        self.gists.setdefault(gist, {"files": {}})["files"][name] = file | cut

    def routes(self):
        actions = "/api/v3/repos/{owner}/{name}/actions"
        return [
            *super().routes(),
            web.get(f"{actions}/runs/{{run}}/jobs", self._admitting(self._jobs)),
            web.get(f"{actions}/runs/{{run}}/attempts/{{attempt}}/jobs", self._admitting(self._jobs)),
            web.get(f"{actions}/jobs/{{job}}/logs", self._admitting(self._job_log)),
            web.get("/api/v3/gists/{gist}", self._gist),
        ]

    def _jobs(self, request):
        jobs = self.runs.get(int(request.match_info["run"]))
        if jobs is None:
            return web.json_response({"message": "Not Found"}, status=404)
        size, page = min(100, int(request.query.get("per_page", 30))), int(request.query.get("page", 1))
        return web.json_response({"total_count": len(jobs), "jobs": jobs[(page - 1) * size : page * size]})

    def _job_log(self, request):
        """The documentation asks for no token here, but people report this refusal without one."""
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return web.json_response({"message": "Must have admin rights to Repository."}, status=403)
        location = f"{self.storage.origin}/jobs/{request.match_info['job']}?sig=a%2Bb%3D"
        return web.Response(status=302, headers={"Location": location})

    async def _gist(self, request):
        gist = self.gists.get(request.match_info["gist"])
        return web.json_response(gist or {"message": "Not Found"}, status=200 if gist else 404)
