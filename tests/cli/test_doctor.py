def checks(result):
    return {check["name"]: check for check in result.json["checks"]}


def test_what_is_optional_is_a_note_with_its_fix(cli):
    result = cli("doctor")
    assert result.code == 0 and "ollama pull llama3.2" in result.out and "index FOLDER" in result.out


def test_a_working_set_up_is_checked_without_a_search_or_a_key_shown(cli, fake_ollama, fake_web):
    result = cli(
        "doctor", "--json", env=fake_ollama.env | fake_web.env | {"RAG_EMBED_MODEL": "nomic-embed-text"}
    )
    found = checks(result)
    assert found["chat model"]["state"] == found["Ollama embedder"]["state"] == "ok"
    assert found["web search"]["detail"] == "Tavily, then SearXNG"
    assert fake_web.requests == [] and fake_web.KEY not in result.out


def test_a_missing_model_fails_with_its_fix(cli, fake_ollama):
    result = cli("doctor", "--json", env=fake_ollama.env | {"RAG_LLM_MODEL": "absent"})
    assert (result.code, result.json["ok"]) == (3, False)
    assert "ollama pull absent" in checks(result)["chat model"]["fix"]


def test_fetching_is_refused_offline(cli, tmp_path):
    env = {"RESEARCHER_CACHE": str(tmp_path / "empty")}
    assert "doctor --fetch" in checks(cli("doctor", "--json", env=env))["reranker"]["fix"]
    result = cli("doctor", "--fetch", "--offline", env=env)
    assert result.code == 3 and "--offline" in result.err
