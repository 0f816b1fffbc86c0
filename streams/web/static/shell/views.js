// Every view of a collection, at #/COLLECTION/PATH/ARG...?QUERY. A section opens its first view,
// and its views that have a `tab` are listed below it. The module's default export takes a View
// (see router.js) and returns what to show. A view with no tab may stand `under` that of another.

export const VIEWS = [
  { path: "", section: "Collection", tab: "Best", module: "collection/best" },
  { path: "timeline", section: "Collection", tab: "Timeline", module: "collection/timeline" },
  { path: "occasion", section: "Collection", under: "timeline", module: "collection/occasion" },
  { path: "moment", section: "Collection", under: "timeline", module: "collection/moment" },
  { path: "places", section: "Collection", tab: "Places", module: "collection/places" },
  { path: "clocks", section: "Collection", tab: "Clocks", module: "collection/clocks" },
  { path: "skipped", section: "Collection", tab: "Skipped", module: "collection/skipped" },
  { path: "copies", section: "Review", tab: "Copies", module: "review/groups" },
  { path: "scenes", section: "Review", tab: "Scenes", module: "review/groups" },
  { path: "people", section: "Review", tab: "People", module: "review/people" },
  { path: "decisions", section: "Review", tab: "Decisions", module: "review/decisions" },
  { path: "export", section: "Review", tab: "Export", module: "review/export" },
  { path: "search", section: "Search", tab: "Search", module: "search/search" },
  { path: "saved", section: "Search", tab: "Saved", module: "search/saved" },
  { path: "teach", section: "Teach", tab: "Concepts", module: "teach/concepts" },
  { path: "concept", section: "Teach", under: "teach", module: "teach/concept" },
  { path: "annotate", section: "Teach", tab: "Annotate", module: "teach/annotate" },
  { path: "write", section: "Write", needsNoItems: true, module: "write/write" },
  { path: "item", module: "item/item" },
];
