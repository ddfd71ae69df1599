# Five laboratories' small models, through OpenRouter. Set OPENROUTER_API_KEY, then
#   JURYBOX_ENSEMBLES=bench/ensemble.yaml jurybox serve
# Prices are OpenRouter's in US dollars per million tokens, from the list in genai-prices 0.4.0 and 0.4.2.
# They serve only for estimates and ceilings, since OpenRouter reports what each call cost. Prices change and models
# retire: before a large run, see openrouter.ai/models and run `jurybox doctor --call`.
ensembles:
  default:
    defaults:
      base_url: https://openrouter.ai/api/v1
      api_key_env: OPENROUTER_API_KEY
    members:
      - name: gpt-6-luna
        model_id: openai/gpt-6-luna
        family: openai
        input_price: 0.10
        output_price: 0.50
        extra_body: {reasoning: {enabled: false}}  # Like glm-4.7 below, it reasons by default.
      - name: gemini-3.5-flash-lite
        model_id: google/gemini-3.5-flash-lite
        family: google
        input_price: 0.30
        output_price: 2.50
      - name: deepseek-v3
        model_id: deepseek/deepseek-chat-v3-0324
        family: deepseek
        input_price: 0.25
        output_price: 1.00
      - name: claude-haiku-4.5
        model_id: anthropic/claude-haiku-4.5
        family: anthropic
        input_price: 1.00
        output_price: 5.00
      - name: glm-4.7
        model_id: z-ai/glm-4.7
        family: z-ai
        input_price: 0.60
        output_price: 2.20
        # It reasons by default, and would spend its tokens before it voted.
        extra_body: {reasoning: {enabled: false}}
