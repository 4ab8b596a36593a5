// A plain script that any browser can run. It explains a page that would otherwise stay blank.

(function () {
  var TEXT =
    "This browser is too old for the game, which needs Chrome 105, Safari 16 or Firefox 110. " +
    "On a TV, cast this page to it from a phone or laptop instead.";

  function explain() {
    var notice = document.createElement("p");
    notice.setAttribute("role", "alert");
    notice.style.cssText = "margin:2em;padding:1em;font:24px sans-serif;background:#fff;color:#000";
    notice.appendChild(document.createTextNode(TEXT));
    document.body.innerHTML = "";
    document.body.appendChild(notice);
  }

  // Container queries are the newest thing that the page cannot do without.
  var isModern = window.structuredClone && window.CSS && CSS.supports("container-type", "size");
  if (!isModern) window.addEventListener("load", explain);
})();
