metrics:
  - {name: recall, definition: Share of the queries that find their note., unit: ratio, direction: higher, threshold: 0.9}
