// The Panel component's entry. It links the bundle's files as modules and starts main.js.
export async function render({ model, el, view }) {
  const source = model.bundle_source;
  const bundle = source.startsWith("{") ? JSON.parse(source) : await (await fetch(source)).json();
  const urls = {};
  const urlOf = (name) => {
    const code = () =>
      bundle.files[name].replace(/from "\.\/(.+?)"/g, (_, file) => `from "${urlOf(file)}"`);
    urls[name] ??= URL.createObjectURL(
      new Blob([code(), `//# sourceURL=${name}`], { type: "text/javascript" }),
    );
    return urls[name];
  };
  const { start } = await import(urlOf("main.js"));
  await start(el, bundle, {
    ownPage: model.own_page,
    document: view.model.document,
    send: (message) => model.send_msg(message),
    listen: (receive) => model.on("msg:custom", receive),
  });
}
