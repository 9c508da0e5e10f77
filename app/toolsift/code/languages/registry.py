"""The languages that are read."""

from toolsift.code.languages.csharp import CSharp
from toolsift.code.languages.go import Go
from toolsift.code.languages.java import Java
from toolsift.code.languages.javascript import JavaScript, Tsx, TypeScript
from toolsift.code.languages.python import Python
from toolsift.code.languages.rust import Rust
from toolsift.code.syntax import Language

LANGUAGES: tuple[Language, ...] = (Python(), TypeScript(), Tsx(), JavaScript(), Go(), Rust(), CSharp(), Java())
BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
TITLES = tuple(dict.fromkeys(language.title for language in LANGUAGES))
