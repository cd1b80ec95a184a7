"""Measure how often a model's wording passes the check, in each mode.

Run `python -m bench.wording HOST` with an Ollama listening at HOST.
"""

from __future__ import annotations

import argparse
from typing import get_args

from bench import report
from hillock.evidence import Evidence
from hillock.render import Renderer
from hillock.render.ollama import local_models
from hillock.results import Citation, Fact
from hillock.settings import Mode, Settings

# question, statement, answer, subject, object
ASKED = """
Where does Halla Brandt live?|Halla Brandt lives in Tromsø.|Tromsø|Halla Brandt|Tromsø
Who manages Ruben?|Halla manages Ruben.|Halla|Halla|Ruben
Who founded Corvid Labs?|Corvid Labs was founded by Mei Tan.|Mei Tan|Corvid Labs|Mei Tan
When was Marie Curie born?|Marie Curie was born in Warsaw in 1867.|1867|Marie Curie|Warsaw
What did Curie discover?|Marie Curie discovered radium.|radium|Marie Curie|radium
What is the capital of Peru?|Lima is the capital of Peru.|Lima|Lima|Peru
How much is my rent?|Your rent is 840 euros.|840 euros|I|840 euros
What do I drive?|You drive a green Saab.|a green Saab|I|a green Saab
Who is my dentist?|Your dentist is Dr. Okafor.|Dr. Okafor|I|Dr. Okafor
Is the van insured?|No. The van is not insured.|no|the van|insured
Does Ruben speak Czech?|Yes. Ruben speaks Czech.|yes|Ruben|Czech
Does Mei eat fish?|No. Mei does not eat fish.|no|Mei|fish
Where is the spare fuse?|The spare fuse is in the hall cupboard.|the hall cupboard|fuse|cupboard
What is the gate code?|The gate code is 7Q-4418.|7Q-4418|the gate code|7Q-4418
Which languages does Mei speak?|Mei speaks Malay, Dutch and Welsh.|Malay|Mei|Malay
Who directed Alien?|Ridley Scott directed Alien.|Ridley Scott|Ridley Scott|Alien
When does the lease end?|The lease ends on 30 June 2027.|30 June 2027|the lease|30 June 2027
Where did Ruben work before?|Ruben worked at Tessel until May 2024.|Tessel|Ruben|Tessel
How often is it descaled?|Descale the boiler every 6 months in hard water.|every 6 months||
Why did the trial stop?|The trial stopped because the funding ran out.|the funding ran out||
"""


def _fact(number: int, text: str, subject: str, object_: str) -> Fact:
    return Fact(number, subject, "", object_, (), "affirmed", text, None, None, "", None, "", 1, ())


def _evidence(line: str) -> Evidence:
    question, statement, value, subject, object_ = line.split("|")
    cited, facts = (Citation(statement, "user"),), (_fact(1, statement, subject, object_),)
    return Evidence(question, (value,), statement, cited, "fact", 1.0, facts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("host")
    parser.add_argument("--model")
    args = parser.parse_args()
    model = args.model or local_models(Settings(ollama_host=args.host))[0]
    asked = [_evidence(line) for line in ASKED.strip().splitlines()]
    primed = [_fact(2, "Halla Brandt owns a kayak.", "Halla Brandt", "a kayak")]

    modes = {}
    for mode in get_args(Mode):
        settings = Settings(ollama_host=args.host, model=model, mode=mode)
        # A new renderer always gives a notice when it falls back to the plain wording.
        wordings = [
            (evidence, Renderer().word(evidence, settings, primed if at % 2 else ()))
            for at, evidence in enumerate(asked)
        ]
        passed = [(evidence, wording) for evidence, wording in wordings if not wording.notice]
        reworded = sum(wording.text != evidence.statement for evidence, wording in passed)
        modes[mode] = {"passed": len(passed), "reworded": reworded}
    report.write("wording", {"model": model, "statements": len(asked), "modes": modes})


if __name__ == "__main__":
    main()
