// Runs an agent of Vercel's AI SDK, and prints its result and the cities that it looked up. See test_agents.py.
const { generateText, streamText, tool, stepCountIs, Output } = require("ai");
const { z } = require("zod");

async function main(provider, mode, prompt) {
  const cities = [];
  const temperature = tool({
    description: "Return a city's temperature.",
    inputSchema: z.object({ city: z.string() }),
    execute: async ({ city }) => cities.push(city),
  });
  const schema = z.object({ city: z.string(), degrees: z.number().int() });
  // With no format for the reply, the words beside each call are kept, and the SDK sends them back by reference.
  const isByTool = mode === "result by tool";
  const result = await (mode === "streamed" ? streamText : generateText)({
    model: require(`@ai-sdk/${provider}`)[provider]("jury"),
    prompt,
    tools: isByTool ? { temperature, finish: tool({ inputSchema: schema }) } : { temperature },
    stopWhen: stepCountIs(5),
    output: isByTool ? undefined : Output.object({ schema }),
  });
  console.log(JSON.stringify([isByTool ? result.toolCalls.at(-1).input : await result.output, cities]));
}

main(...process.argv.slice(2));
