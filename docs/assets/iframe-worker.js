// The site's search runs in a Worker, which a page opened from disk may not start.
// There, this class runs the same script in a hidden frame.
if (location.protocol === "file:") {
  window.Worker = class {
    constructor(url) {
      // A channel copies each message and delivers it later, as a real Worker does.
      const { port1: pageEnd, port2: frameEnd } = new MessageChannel();
      this.postMessage = (data) => pageEnd.postMessage(data);
      pageEnd.onmessage = (event) => this.onmessage?.(event);

      const frame = document.createElement("iframe");
      frame.hidden = true;
      frame.srcdoc = `<script src="${url}"></script>`;
      frame.onload = () => {
        const worker = frame.contentWindow;
        worker.postMessage = (data) => frameEnd.postMessage(data);
        frameEnd.onmessage = ({ data }) => worker.dispatchEvent(new MessageEvent("message", { data }));
      };
      document.body.append(frame);
      this.terminate = () => frame.remove();
    }
  };
}
