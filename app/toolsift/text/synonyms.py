"""Plain synonyms of what tools act on and do: words that a user may say in place of the author's."""

from functools import cache

from toolsift.text.english import stem

# A word may be in several groups. An underscore joins two words that mean the same only together.
_GROUPS = """
issue bug ticket defect | task todo chore | repository repo | pull_request merge_request
comment remark reply | label tag category | release version | commit revision | error exception failure
log trace | alert notification | incident outage | metric measurement | setting preference configuration
password credential secret | permission access | user account member | person contact | customer client buyer
employee staff | company organization organisation business | team group | vendor supplier | lead prospect
deal opportunity | email mail message | inbox mailbox | chat conversation thread | channel room | sms text_message
meeting appointment event | calendar schedule agenda | reminder alarm | alarm alert | deadline due_date
booking reservation | file document | folder directory | spreadsheet sheet workbook | slide presentation deck
note memo | page article | image picture photo | video clip | movie film | song track music | sound audio
chart graph plot diagram | children kids
link url | website site webpage | record row entry | column field | database db | backup snapshot | copy duplicate
order purchase | product item goods | price cost | invoice bill | payment charge transaction | discount coupon
refund reimbursement reimburse money_back | subscription plan | shipment delivery parcel package | cart basket
stock inventory | stock share equity | salary pay wage | expense spending | currency money | review rating feedback
job vacancy position | resume cv | course class lesson | quiz test exam | summary overview digest | report summary
location place address | route directions | trip travel journey | hotel accommodation lodging
car vehicle | taxi cab ride | house home property | apartment flat | food meal dish | doctor physician | news headline
server machine host instance | app application | job run | status state | history log
create file open raise submit | close resolve finish complete | cancel abort | start begin launch | stop halt end
send forward | reply answer respond | save store keep | buy purchase order | book reserve | move transfer
calculate compute | convert transform | generate produce create | recommend suggest | analyze analyse | track monitor
check verify validate | copy duplicate clone | enable activate | disable deactivate | restart reboot | undo revert
"""
_NOUNS_IN_ING = frozenset(word for word in _GROUPS.split() if word.endswith("ing"))


def synonym_stem(word: str) -> str:
    """The stem, except that a "setting" is not what "sets" does."""
    singular = word.removesuffix("s")
    return singular if singular in _NOUNS_IN_ING else stem(word)


@cache
def _by_stem() -> dict[str, frozenset[str]]:
    synonyms: dict[str, set[str]] = {}
    for group in _GROUPS.replace("\n", "|").split("|"):
        stems = {synonym_stem(word.replace("_", " ")) for word in group.split()}
        for each in stems:
            synonyms.setdefault(each, set()).update(stems - {each})
    return {each: frozenset(others) for each, others in synonyms.items()}


def synonym_stems_of(word: str) -> frozenset[str]:
    """For a word in any form, or for two words with a space between them."""
    return _by_stem().get(synonym_stem(word), frozenset())
