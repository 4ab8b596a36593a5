// A plain script that any browser can run. It explains a page that would otherwise stay blank.

(function () {
  var TEXT =
    "This browser is too old for the game, which needs Chrome 99, Safari 15.4 or Firefox 97. " +
    "On a TV, cast this page to it from a phone or laptop instead.";

  function explain() {
    var notice = document.createElement("p");
    notice.setAttribute("role", "alert");
    notice.style.cssText = "margin:2em;padding:1em;font:24px sans-serif;background:#fff;color:#000";
    notice.appendChild(document.createTextNode(TEXT));
    document.body.innerHTML = "";
    document.body.appendChild(notice);
  }

  var isModern =
    window.structuredClone && window.CSSLayerBlockRule && window.HTMLDialogElement && [].at;
  if (!isModern) window.addEventListener("load", explain);
})();
