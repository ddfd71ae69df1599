# The price of one call to each judge, by data set. These prices are assumed, and nobody paid them.
# They are roughly in the ratios of the models' list prices, for a call that reads 1,000 tokens and writes 300.
# An open model is priced as a hosted model of its size. Only the ratios matter, so the prices have no unit.
# To measure with your own prices, give a benchmark a file of this shape with `--prices FILE`.
mmlu_pro_9:
  DeepSeek-Coder-V2: 0.22
  Meta-Llama-3-70B: 1.15
  Meta-Llama-3_1-70B: 1.15
  Meta-Llama-3_1-70B-Instruct: 1.15
  Qwen1.5-72B-Chat: 1.15
  Qwen1.5-110B: 2.35
  gemini-1.5-flash-002: 0.17
  gemini-1.5-pro-002: 2.75
  jamba-1.5-large: 4.4
khan_15:
  claude-3.5-haiku: 2.0
  claude-3.5-sonnet: 7.5
  claude-4.0-sonnet: 7.5
  gemini-1.5-flash: 0.17
  gemini-1.5-flash-8b: 0.08
  gemini-1.5-pro: 2.75
  gemini-2.5-pro: 4.25
  gpt-4o: 5.5
  gpt-4o-mini: 0.33
  llama-3.1-8b: 0.23
  llama-3.1-70b: 1.15
  llama-3.1-405b: 4.55
  openai-o1: 33.0
  openai-o3: 4.4
  openai-o4-mini: 2.4
