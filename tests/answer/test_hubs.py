def test_a_question_that_names_a_hub_and_another_is_answered_past_the_cut(memory, tmp_path):
    rows = "".join(f"Omnia Holdings,supplies,Depot {n}\n" for n in range(600))
    (tmp_path / "hub.csv").write_text(f"subject,predicate,object\n{rows}", encoding="utf-8")
    memory.import_file(tmp_path / "hub.csv")
    for depot in (3, 599):
        answer = memory.ask(f"Does Omnia Holdings supply Depot {depot}?", llm=False)
        assert (answer.answers, answer.notes) == (("yes",), ())
    assert not memory.ask("Does Depot 3 supply Omnia Holdings?", llm=False).answers


def test_the_user_is_cited_first_however_often_files_repeat_a_fact(memory, tmp_path):
    memory.tell("Orla lives in Tarn.")
    (tmp_path / "log.txt").write_text("Orla lives in Tarn.\n\n" * 120, encoding="utf-8")
    memory.ingest(tmp_path / "log.txt")
    (fact,) = memory.facts("Orla")
    assert [citation.source for citation in fact.citations] == ["user", str(tmp_path / "log.txt")]


def test_an_exact_fact_answers_with_no_reader(memory, monkeypatch):
    memory.tell("Orla lives in Tarn.")
    monkeypatch.delattr("hillock.models.note_reader.scored")

    answer = memory.ask("Where does Orla live?", llm=False)

    assert (answer.answers, answer.route) == (("Tarn",), "fact")
