"""A stand-in for a model's server, which records seenit's exact requests and plays back the answers to them.

    python -m benchmarks.assistant.relay FOLDER [--port 8765]

Each request is written to FOLDER/requests/NAME.json. Once FOLDER/answers/NAME.json holds a reply, that is played back.
"""

import hashlib
import json
from pathlib import Path

import click
from aiohttp import web


def name_of(messages: list[dict]) -> str:
    return hashlib.sha256(json.dumps(messages).encode()).hexdigest()[:12]


def relay(folder: Path) -> web.Application:
    for part in ("requests", "answers"):
        (folder / part).mkdir(parents=True, exist_ok=True)

    async def complete(request: web.Request) -> web.Response:
        body = await request.json()
        name = f"{name_of(body['messages'])}.json"
        (folder / "requests" / name).write_text(json.dumps(body), "utf-8")
        if not (answer := folder / "answers" / name).exists():
            return web.json_response({"error": {"message": "recorded, and not answered yet"}}, status=404)
        return web.json_response({"choices": [{"message": {"content": answer.read_text("utf-8")}}]})

    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    return app


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--port", default=8765)
def main(folder: Path, port: int) -> None:
    web.run_app(relay(folder), host="127.0.0.1", port=port)


if __name__ == "__main__":
    main()
