# The prompt uses the tool's own words.
- id: A_obvious_single
  prompt: Create a GitHub issue in acme/shop titled "Checkout button does nothing".
  expected: [github_create_issue]
  core: [read_file]
  results:
    github_create_issue: {number: 118, state: open}

# Neither "schedule" nor "meeting" is in the tool's text, so the model must find its own query.
- id: B_vague_paraphrased
  prompt: Schedule a 30 minute meeting with Priya on 3 March 2027 at 10:00.
  expected: [evt_create]
  core: [read_file]
  results:
    evt_create: {id: evt_204, status: confirmed}

# The second call needs the result of the first.
- id: C_multi_tool_chain
  prompt: "Look up pull request 42 in acme/shop on GitHub, then post its title to #releases on Slack."
  expected: [github_get_pull_request, slack_send_message]
  core: [read_file]
  results:
    github_get_pull_request: {number: 42, title: Retry failed card payments, author: priya, state: merged}
    slack_send_message: {ok: true}

# One tool is called directly, and the other through the bridge.
- id: D_core_plus_deferred
  prompt: "Read the file notes/standup.txt, then post what it says to #team on Slack."
  expected: [read_file, slack_send_message]
  core: [read_file]
  results:
    read_file: The release moves to Thursday.
    slack_send_message: {ok: true}

# Any call fails this one, even a search.
- id: E_no_tool_needed
  prompt: What is 7 times 8?
  expected: []
  core: [read_file]
