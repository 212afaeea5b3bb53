"""/metrics, for Prometheus."""

import logging
from collections.abc import Iterator

from aiohttp import web
from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    Metric,
    ProcessCollector,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from bot.core.decision_log import CALL_LOGGER
from bot.serving.health import Health, Report

_CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_CALL_BUCKETS = (0.5, 1, 2.5, 5, 10, 30, 60, 120)


class Metrics(logging.Handler):
    """Counts the records of the decision logger, so that no front end needs to know of Prometheus."""

    def __init__(self, health: Health) -> None:
        super().__init__()
        self._health = health
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._decisions = Counter(
            "seenit_decisions", "Decisions to speak or not.", ["platform", "decision", "reason"], registry=registry
        )
        self._verdicts = Counter("seenit_verdicts", "Searches, by result.", ["platform", "verdict"], registry=registry)
        self._seconds = Histogram(
            "seenit_answer_seconds", "From a question to its result.", ["platform"], buckets=_BUCKETS, registry=registry
        )
        self._calls = Counter("seenit_model_calls", "Calls to the language model.", ["outcome"], registry=registry)
        self._tokens = Counter("seenit_model_tokens", "Tokens that it read and wrote.", ["part"], registry=registry)
        self._waits = Histogram("seenit_model_seconds", "The time of a call.", buckets=_CALL_BUCKETS, registry=registry)

    def emit(self, record: logging.LogRecord) -> None:
        fields = getattr(record, "fields", {})
        if record.name == CALL_LOGGER:
            self._calls.labels(fields["outcome"]).inc()
            if "seconds" in fields:
                self._waits.observe(fields["seconds"])
                self._tokens.labels("prompt").inc(fields["prompt_tokens"])
                self._tokens.labels("reply").inc(fields["reply_tokens"])
            return
        platform = fields.get("platform")
        self._decisions.labels(platform, fields.get("decision"), fields.get("reason")).inc()
        if fields.get("verdict"):
            self._verdicts.labels(platform, fields["verdict"]).inc()
            if fields.get("seconds") is not None:
                self._seconds.labels(platform).observe(fields["seconds"])

    async def respond(self, _: web.Request) -> web.Response:
        state = _State(await self._health.report(), self._health)
        body = generate_latest(self._registry) + generate_latest(state)
        return web.Response(body=body, headers={"Content-Type": _CONTENT_TYPE})


class _State(Collector):
    def __init__(self, report: Report, health: Health) -> None:
        self._report, self._sources = report, health.sources

    def collect(self) -> Iterator[Metric]:
        connected = GaugeMetricFamily("seenit_connected", "1 while a front end works.", labels=["front_end"])
        restarts = CounterMetricFamily("seenit_restarts", "Restarts after a crash.", labels=["front_end"])
        for name, front in self._report.front_ends.items():
            connected.add_metric([name], front.state == "connected")
            restarts.add_metric([name], front.restarts)
        synced = GaugeMetricFamily("seenit_sync_timestamp_seconds", "The last whole sync, or 0.", labels=["source"])
        failing = GaugeMetricFamily("seenit_sync_failing", "1 if the last sync failed.", labels=["source"])
        for source in self._sources:
            synced.add_metric([source.url], source.synced_at.timestamp() if source.synced_at else 0)
            failing.add_metric([source.url], source.problem is not None)
        yield from (connected, restarts, synced, failing)
        index = self._report.index
        yield GaugeMetricFamily("seenit_index_ready", "1 while the index can be read.", index.state == "ready")
        if index.state == "ready":
            yield GaugeMetricFamily("seenit_threads", "Threads in the store.", index.threads)
            yield GaugeMetricFamily("seenit_index_waiting", "Changes that are not yet indexed.", index.waiting)
