// `coursebook serve` adds this to each page. The browser keeps the reader's place on a reload.
(async ({ site }) => {
  const box = document.createElement("pre");
  box.id = "build-error";
  box.role = "alert";
  box.style = `position: fixed; inset: auto 0 0; z-index: 9999; max-height: 50vh; overflow: auto;
    margin: 0; padding: 1em; white-space: pre-wrap; background: #600; color: white`;
  for (;;) {
    const status = await fetch("/_status").then((answer) => answer.json()).catch(() => null);
    if (status && status.site !== site) return location.reload();
    if (status && status.error !== box.textContent) {
      box.textContent = status.error;
      status.error ? document.body.append(box) : box.remove();
    }
    await new Promise((resume) => setTimeout(resume, 500));
  }
})(document.currentScript.dataset);
