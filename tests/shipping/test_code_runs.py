"""Seeded drafts go into every kind of string, and the language itself then says what each string is."""

import random
import shutil
import subprocess
import sys

import pytest

from tests.code.placing import patch_of
from tests.support import definition
from toolsift.shipping.file_change import write_all

PIECES = [
    *"\"'`\\{}$%#\t,+<&é日😀\u00a0\u2028",
    '"""',
    "'''",
    "${x}",
    "\\n",
    '"#',
    "*/",
    "\n",
    "\n\n",
    " ",
    " ",
    "word",
    "one",
    "two",
]
OLD = "One two three\nfour five."
ROUNDS = 12

# By file: the command, the program round its tools, one tool, and the strings that all give OLD.
LANGUAGES = {
    "a.py": (
        [sys.executable, "a.py"],
        "import inspect\nfrom textwrap import dedent\n"
        "def tool(name, description): print(description.encode().hex())\nE = ''\n§",
        "tool(name='NAME', description=§)\n",
        [
            '"One two three\\nfour five."',
            "('One two '\n  \"three\\n\"  # note\n  'four five.')",
            '"""One two three\nfour five."""',
            "r'''One two three\nfour five.'''",
            'f"One two three\\nfour five."',
            '"One two three\\nfour five.".format()',
            '"One two three\\nfour five." % ()',
            '"One two " + \\\n  "three\\nfour five."',
            '"\\n".join(["One two three", "four five."])',
            'dedent("""\n    One two three\n    four five.\n""").strip()',
        ],
    ),
    "a.js": (
        ["node", "a.js"],
        "const tool = (name, text) => console.log(Buffer.from(text).toString('hex'));\n§",
        "tool('NAME', §);\n",
        [
            "'One two three\\nfour five.'",
            "`One two three\nfour five.`",
            "'One two ' + // note\n  \"three\\n\" +\n  `four five.`",
            "[\n  'One two three', // note\n  `four five.`,\n].join('\\n')",
            "[\n  'One two',\n  'three\\nfour',\n  'five.',\n].join(' ')",
        ],
    ),
    "a.rs": (
        ["sh", "-c", "rustc -A warnings a.rs -o a && ./a"],
        'fn tool(_: &str, t: &str) { for b in t.bytes() { print!("{:02x}", b) } println!() }\nfn main() {\n§}',
        'tool("NAME", §);\n',
        [
            '"One two \\\n   three\\nfour five."',
            'r"One two three\nfour five."',
            'concat!("One two ",\n  "three\\nfour five.")',
            '&format!("One two three\\nfour five.")',
        ],
    ),
    "A.java": (
        ["java", "-Dfile.encoding=UTF-8", "A.java"],
        "class A { static void tool(String n, String t) throws Exception { "
        'System.out.println(java.util.HexFormat.of().formatHex(t.getBytes("UTF-8"))); }\n'
        "public static void main(String[] a) throws Exception {\n§}}",
        'tool("NAME", §);\n',
        [
            '"One two"\n  + " three\\nfour five."',
            '"""\n    One two three\n    four five."""',
            '"One two three\\nfour five.".formatted()',
        ],
    ),
    "a.go": (
        ["go", "run", "a.go"],
        'package main\nimport "fmt"\nfunc tool(n, t string) { fmt.Printf("%x\\n", t) }\nfunc main() {\n§}',
        'tool("NAME", §)\n',
        [
            '"One two " +\n  "three\\nfour five."',
            "`One two three\nfour five.`",
            'fmt.Sprintf("One two three\\nfour five.")',
        ],
    ),
    "a.cs": (
        ["dotnet", "run", "a.cs", "-p:PublishAot=false"],
        "void tool(string n, string t) => "
        "Console.WriteLine(Convert.ToHexString(System.Text.Encoding.UTF8.GetBytes(t)));\n§",
        'tool("NAME", §);\n',
        [
            '"One two " +\n  "three\\nfour five."',
            '@"One two three\nfour five."',
            '$"One two three\\nfour five."',
            '$"""\n    One two three\n    four five.\n    """',
            '"""\n    One two three\n    four five.\n    """',
        ],
    ),
}


def draft(chance):
    """Between words, since a framework may trim white space at the end of a line."""
    words = OLD.replace("\n", " \n ").split(" ")
    start = chance.randrange(len(words) + 1)
    end = chance.choice([start, chance.randint(start, len(words))])
    words[start:end] = ["x" + "".join(chance.choices(PIECES, k=chance.choice([1, 4, 60]))) + chance.choice("x\"'\\`")]
    lines = " ".join(words).split("\n")
    return "\n".join(line.strip() for line in lines).strip()


@pytest.mark.parametrize("file", LANGUAGES)
def test_the_program_has_exactly_the_drafts(file, tmp_path):
    command, program, tool, strings = LANGUAGES[file]
    if not shutil.which(needed := "rustc" if file == "a.rs" else command[0]):
        pytest.skip(f"needs {needed}")
    chance = random.Random(1)
    drafts = {f"t{at}": draft(chance) for at in range(len(strings) * ROUNDS)}
    if file == "a.cs":
        # A raw string cannot hold it, so such a draft is refused.
        drafts = {name: text.replace("\u2028", "-") for name, text in drafts.items()}
    code = "".join(tool.replace("NAME", name).replace("§", strings[at // ROUNDS]) for at, name in enumerate(drafts))
    (tmp_path / file).write_text(program.replace("§", code), encoding="utf-8", newline="")
    edits = [{"tool": name, "description": text} for name, text in drafts.items()]
    patch = patch_of(tmp_path, [definition(name, OLD) for name in drafts], *edits)
    assert [(each.draft, each.reason) for each in patch.rest] == []
    write_all(patch.changes)
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stderr or done.stdout
    served = [bytes.fromhex(line).decode() for line in done.stdout.split()]
    assert dict(zip(drafts, served, strict=True)) == drafts
