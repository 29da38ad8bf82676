# A sample.
provider: openai-compatible
base_url: http://127.0.0.1:21500/v1
model: small
plugins:
  - git
  - files
assist: true
capture: yes
use_cache: true
auto_execute: false
preview_before_send: false
max_fix_attempts: 5
include_project_context: true
auto_explain: false
chat_token_budget: 9000
