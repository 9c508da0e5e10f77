server.registerTool(
  "search_plants",
  {
    description: "Searches the plants on sale by name or colour.",
    inputSchema: { q: z.string() },
  },
  searchPlants,
);
