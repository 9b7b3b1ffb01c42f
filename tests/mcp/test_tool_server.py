import os
import sys

import pytest

from tests.support.command_line import MAIN, write_files
from tests.support.slow_model import PATIENCE

mcp = pytest.importorskip("mcp", reason="needs the mcp extra")
anyio = pytest.importorskip("anyio")


@pytest.mark.parametrize(("arguments", "fix"), [((), "-c NAME"), (("-c", "absent"), "no collection named")])
def test_it_needs_a_collection(cli, arguments, fix):
    result = cli("mcp", *arguments)
    assert (result.code, result.out) == (2, "") and fix in result.err


def test_a_client_reads_the_named_collection_and_nothing_else(cli, tmp_path, fake_web):
    write_files(tmp_path / "studio", {"kiln.md": "# Kiln\n\nThe kiln is fired every Tuesday morning.\n"})
    write_files(tmp_path / "payroll", {"wages.md": "# Wages\n\nThe kiln master earns 51,000 a year.\n"})
    for name in ("studio", "payroll"):
        assert cli("index", tmp_path / name).code == 0
    cli("What does the kiln master earn?", "-c", "payroll", "--route", "rag")
    command = mcp.StdioServerParameters(
        command=sys.executable,
        args=[str(MAIN), "mcp", "-c", "studio", "--home", str(cli.home)],
        env=os.environ | fake_web.env,
    )

    async def talk():
        with (tmp_path / "stderr").open("w") as log:
            async with mcp.Client(mcp.stdio_client(command, log)) as client:

                async def call(tool, **arguments):
                    return (await client.call_tool(tool, arguments)).structured_content

                tools = (await client.list_tools()).tools
                assert {tool.name for tool in tools} == {"search", "ask", "verify", "list"}
                assert all(tool.annotations.read_only_hint for tool in tools)
                assert [each["file"] for each in (await call("list"))["files"]] == ["kiln.md"]
                assert [each["file"] for each in (await call("search", query="kiln"))["results"]] == [
                    "kiln.md"
                ]
                assert "Tuesday" in (await call("ask", question="When is the kiln fired?"))["answer"]
                assert (await call("verify", claim="The kiln is fired every Tuesday."))["supported"]
                for question in ("What did I find earlier about the kiln master?", "Latest news on kilns?"):
                    assert "51,000" not in str(await call("ask", question=question))
                wrong = await client.call_tool("search", {"query": "kiln", "as_of": "soon"})
                assert wrong.is_error and "YYYY-MM-DD" in wrong.content[0].text

    anyio.run(talk)
    assert fake_web.requests == []


@pytest.mark.parametrize("ending", ["cancelled", "timed out"])
def test_requests_overlap_and_one_that_is_given_up_stops(cli, indexed, tmp_path, slow_ollama, ending):
    indexed({"kiln.md": "# Kiln\n\nThe kiln is fired every Tuesday morning.\n"})
    command = mcp.StdioServerParameters(
        command=sys.executable,
        args=[str(MAIN), "mcp", "-c", "docs", "--home", str(cli.home)],
        env=os.environ | slow_ollama.env,
    )

    async def seen(semaphore):
        return await anyio.to_thread.run_sync(lambda: semaphore.acquire(timeout=PATIENCE))

    async def quick(client):
        result = await client.call_tool("ask", {"question": "When is the kiln fired?"})
        return result.structured_content["mode"]

    async def slow(client, seconds):
        with pytest.raises(mcp.MCPError, match="imed out"):
            await client.call_tool(
                "ask", {"question": "When is the kiln eventually fired?"}, read_timeout_seconds=seconds
            )

    async def talk():
        with (tmp_path / "stderr").open("w") as log:
            async with mcp.Client(mcp.stdio_client(command, log)) as client:
                assert await quick(client) == "written"
                async with anyio.create_task_group() as requests:
                    requests.start_soon(slow, client, 3 if ending == "timed out" else PATIENCE)
                    assert await seen(slow_ollama.held)
                    if ending == "cancelled":
                        assert await quick(client) == "written"
                        assert not slow_ollama.hung_up.acquire(blocking=False)
                        requests.cancel_scope.cancel()
                assert await seen(slow_ollama.hung_up)
                assert await quick(client) == "written"

    anyio.run(talk)
    assert "Traceback" not in (tmp_path / "stderr").read_text()
