const packed = Uint8Array.from(atob(byId("data").textContent), (each) => each.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
const data = await new Response(unpacked).json();

function showRun(run) {
  showReplay(run);
  showCollisions(run);
  showRules({ run });
}

byId("curves").append(...data.curves.map((curve) => chart(curve, data.groups)));
byId("window").textContent = whole(data.curves[0].window);
byId("run").append(...data.runs.map((run) => html("option", {}, run.name)));
byId("run").onchange = (event) => showRun(data.runs[event.target.selectedIndex]);
byId("chooser").hidden = data.runs.length < 2;
showRun(data.runs[0]);
