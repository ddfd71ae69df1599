// Starts Swagger UI, with a few changes.

// Fills in every route under /v1/things/{id}.
function fillIn({ specActions, specSelectors }, collection, id) {
  for (const operation of specSelectors.operations()) {
    const route = [operation.get("path"), operation.get("method")];
    if (!route[0].startsWith(`${collection}/{id}`)) continue;
    specActions.changeParam(route, "id", "path", id);
    // A field that has already been shown keeps its value under another key.
    const parameters = specSelectors.specJsonWithResolvedSubtrees().getIn(["paths", ...route, "parameters"]);
    specActions.changeParamByIdentity(route, parameters.find((parameter) => parameter.get("name") === "id"), id);
  }
}

// The election that a reply has made, whether by itself, in a batch, or for a poll, a review or a chat.
function electionIn(body) {
  const election = body.items?.at(-1) ?? body.election ?? body;
  return body.jurybox?.election ?? (election.turnout && election.id);
}

// Later examples are about what a reply has made. One that only reads makes nothing, unless it saw a poll close.
function remember(system, path, method, body) {
  if (method === "post" && body.id) fillIn(system, `/v1/${path.split("/").at(-1)}`, body.id);
  const election = (method !== "get" || path.startsWith("/v1/polls/")) && electionIn(body);
  if (election) fillIn(system, "/v1/elections", election);
}

// Swagger UI offers either a box with an example or a file picker. An upload has both here.
const withFilePicker = (RequestBody, { React: { createElement } }) => (props) => {
  const isText = props.requestBody.hasIn(["content", props.contentType, "example"]);
  if (!props.isExecute || !isText) return createElement(RequestBody, props);
  const onChange = ({ target }) => props.onChange(target.files[0]);
  const picker = createElement("label", { className: "file-picker" }, "Send a file instead: ", createElement("input", { type: "file", onChange }));
  return createElement("div", null, picker, props.requestBodyValue instanceof File ? null : createElement(RequestBody, props));
};

// Every error has the same body, shown once under Schemas. Drawn ten times over, it buries the reply that matters.
function withoutErrorBodies(spec) {
  for (const operation of Object.values(spec.paths).flatMap(Object.values)) {
    for (const [status, response] of Object.entries(operation.responses)) {
      if (status >= 400) delete response.content;
    }
  }
  return spec;
}

// To open one operation, Swagger UI parses all that it is given, which for the whole API takes a second each time.
function neededFor(spec, [section, path, method]) {
  if (section !== "paths") return spec;
  const operation = spec.paths[path][method];
  const schemas = {};
  const gather = (part) => {
    for (const [, name] of JSON.stringify(part).matchAll(/"#\/components\/schemas\/([^"]+)"/g)) {
      if (!(name in schemas)) gather((schemas[name] = spec.components.schemas[name]));
    }
  };
  gather(operation);
  return { ...spec, paths: { [path]: { [method]: operation } }, components: { ...spec.components, schemas } };
}

// A path's operations are listed together, which would end a panel or a sample before the examples that need it.
const ENDED_BY_DELETE = ["/v1/panels/{panel}", "/v1/samples/{id}"];
const goesLast = (operation) => operation.get("method") === "delete" && ENDED_BY_DELETE.includes(operation.get("path"));

const plugin = ({ fn: { getSampleSchema, resolveSubtree } }) => ({
  fn: {
    // Swagger UI takes JSON Lines for JSON, and would send the whole file as one quoted string.
    getSampleSchema: (schema, mediaType, options, example) =>
      mediaType === "application/x-ndjson" ? example : getSampleSchema(schema, mediaType, options, example),
    resolveSubtree: (spec, place, options) => resolveSubtree(neededFor(spec, place), place, options),
  },
  wrapComponents: { RequestBody: withFilePicker },
  statePlugins: {
    spec: {
      wrapActions: {
        updateJsonSpec: (original) => (spec) => original(withoutErrorBodies(spec)),
        setResponse: (original, system) => (path, method, response) => {
          if (response.ok && response.body) remember(system, path, method, response.body);
          return original(path, method, response);
        },
      },
    },
  },
});

document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);

const container = document.getElementById("swagger-ui");
SwaggerUIBundle({
  domNode: container,
  url: container.dataset.schema,
  plugins: [plugin],
  operationsSorter: (a, b) => goesLast(a) - goesLast(b),
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  displayRequestDuration: true,
  showExtensions: true, // A request's fields give their defaults as `x-default`.
  validatorUrl: null,
});
