recipe: default.v1
assistant_id: cafe
language: en
pipeline: []
policies:
- name: MemoizationPolicy
- name: RulePolicy
