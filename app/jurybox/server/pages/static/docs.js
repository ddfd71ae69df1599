// Starts Swagger UI, with a few changes.

// Once a POST to /v1/things has made a thing, every route under /v1/things/{id} has that thing's id filled in.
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

const plugin = ({ fn: { getSampleSchema, resolveSubtree } }) => ({
  fn: {
    // Swagger UI takes JSON Lines for JSON, and would send the whole file as one quoted string.
    getSampleSchema: (schema, mediaType, options, example) =>
      mediaType === "application/x-ndjson" ? example : getSampleSchema(schema, mediaType, options, example),
    resolveSubtree: (spec, place, options) => resolveSubtree(neededFor(spec, place), place, options),
  },
  statePlugins: {
    spec: {
      wrapActions: {
        updateJsonSpec: (original) => (spec) => original(withoutErrorBodies(spec)),
        setResponse: (original, system) => (path, method, response) => {
          if (method === "post" && response.ok && response.body?.id) fillIn(system, path, response.body.id);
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
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  displayRequestDuration: true,
  validatorUrl: null,
});
