# The service beside a Virtuoso that holds the example registry. See docs/deployment.md.
services:
  reconciler:
    build: .
    image: reconciler
    pull_policy: build
    ports:
      - "127.0.0.1:8080:80"
    volumes:
      - journal:/data
    depends_on:
      database:
        condition: service_healthy
    restart: unless-stopped

  database:
    image: redpencil/virtuoso:1.4.0
    environment:
      SPARQL_UPDATE: "true"
    ports:
      - "127.0.0.1:8890:8890"
    volumes:
      - database:/data
      # Loaded once, at the first start.
      - ./examples/registry.trig:/data/toLoad/registry.trig:ro
    healthcheck:
      test: ["CMD", "bash", "-c", ": </dev/tcp/127.0.0.1/8890"]
      interval: 5s
      start_period: 3m
    restart: unless-stopped

volumes:
  database:
  journal:
