"""Asks the application for its own pages, with no server in between."""

import httpx
from fastapi import FastAPI, Request
from fastapi.testclient import TestClient


def redirects(app: FastAPI, path: str) -> bool:
    with TestClient(app, base_url="http://depot.example.com") as client:
        response = client.get(path, allow_redirects=False)
        return response.is_redirect


def accepts(app: FastAPI, email: str) -> bool:
    client = TestClient(app, raise_server_exceptions=False)
    return client.post("/subscriptions", json={"email": email}).is_success


async def latency(request: Request) -> float:
    async with httpx.AsyncClient(app=request.app, base_url=str(request.base_url)) as client:
        response = await client.get("/projects/depot")
    return response.elapsed.total_seconds()
