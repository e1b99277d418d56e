// The one link, to copy, share or scan.
import { API } from "../common/api.js";
import { h } from "../common/dom.js";
import { isLocal, linkRow, localWarning } from "../common/invites.js";

export function invitation({ id, link, unlisted, league }, host) {
  const share = navigator.share && h("button", { onclick: () => navigator.share({ url: link }).catch(() => null) }, "Share");
  const whoSees = unlisted ? "Only those who have the link can find these games" : "These games are in the server's lists";
  const standings = unlisted && league ? " Anyone who knows the league's name can read the players, dates and scores in its standings, and whoever has the server's key can open the games from there." : "";
  return h("section.panel.invitation", { "aria-label": "Invitation" },
    h("details", { open: true },
      h("summary", {}, "Invite friends"),
      h("div", {},
        localWarning(link),
        h("ul.links", {}, linkRow(null, "Link to this table", link, { actions: share })),
        !isLocal(link) && h("img.qr", { src: `${API}/tables/${id}/qr`, alt: "The link as a QR code", width: 200, height: 200 }),
        h("p.muted", {}, "One link for everybody. Each person types a name, and sees only their own cards."),
        host && h("p.muted", {}, `${whoSees}. The owner of the server's database can see everything.${standings}`),
        host && h("details", {},
          h("summary", {}, "Host from another device"),
          h("ul.links", {}, linkRow("Keep this link to yourself", "Link of the host", `${link}#${host}`))))));
}
