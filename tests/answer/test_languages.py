import pytest

FILES = {
    "es": (
        "# Contrato de alquiler\n\nLa renta mensual del local es de 1.200 euros. "
        "El inquilino debe avisar con tres meses de antelación si quiere dejar el local. "
        "Las reparaciones del tejado corren a cargo del propietario.\n",
        "¿Con cuánta antelación debe avisar el inquilino?",
        "tres meses",
        "¿Cuántos días de vacaciones tienen los empleados?",
    ),
    "ru": (
        "# Договор аренды\n\nАрендная плата составляет 90 000 рублей в месяц. "
        "Арендатор обязан предупредить о выезде за три месяца. Ремонт крыши оплачивает собственник здания.\n",
        "Кто оплачивает ремонт крыши?",
        "собственник",
        "Сколько дней отпуска положено сотрудникам?",
    ),
    "zh": (
        "# 租赁合同\n\n每月租金为八千元，于每月一日支付。"
        "承租人退租须提前三个月通知。屋顶的维修费用由业主承担。\n",
        "屋顶的维修费用由谁承担？",
        "业主",
        "员工每年有多少天年假？",
    ),
}


@pytest.mark.parametrize("language", FILES)
def test_a_new_collection_gets_the_multilingual_embedder_and_answers_or_refuses(cli, tmp_path, language):
    text, question, wanted, unanswered = FILES[language]
    (tmp_path / "lease.md").write_text(text)
    assert "multilingual embedder" in cli("index", tmp_path / "lease.md").err
    answer = cli(question, "--json", "--quotes").json
    assert wanted in answer["answer"] and 0 < answer["confidence"] < 1
    assert cli(unanswered, "--json", "--quotes", "--route", "rag").json["status"] == "not_found"


@pytest.mark.parametrize("language", FILES)
def test_one_foreign_file_among_english_ones_is_still_answered_from(bakery, tmp_path, language):
    text, question, wanted, unanswered = FILES[language]
    (tmp_path / "other.md").write_text(text)
    assert "multilingual" not in bakery("index", tmp_path / "other.md", "-c", "documents").err
    assert wanted in bakery(question, "--quotes").out
    assert bakery(unanswered, "--json", "--quotes", "--route", "rag").json["status"] == "not_found"


def test_an_embedder_that_was_named_is_kept(cli, tmp_path):
    (tmp_path / "lease.md").write_text(FILES["es"][0])
    done = cli("index", tmp_path / "lease.md", env={"RAG_EMBED_MODEL": "all-MiniLM-L6-v2"})
    assert done.code == 0 and "uses the multilingual" not in done.err


def test_terse_english_is_english(cli, tmp_path):
    facts = (
        "Parking: twelve spaces, rear yard, permit required.\n\nRecycling: every second Tuesday, blue bins.\n"
    )
    (tmp_path / "facts.md").write_text(facts)
    assert "English" not in cli("index", tmp_path / "facts.md").err
