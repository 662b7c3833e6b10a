# Neo4j and the review app, on this machine only. Start with: NEO4J_PASSWORD=... docker compose up
services:
  # Checked here, not with ${NAME:?}, which would make `docker compose exec` need the password again.
  # Neo4j's image would print a password that it refuses.
  check-password:
    image: neo4j:5.26-community
    network_mode: none
    environment:
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:-}
    entrypoint:
      - sh
      - -c
      - |
        case "$$NEO4J_PASSWORD" in
          */*) echo "NEO4J_PASSWORD holds a /, which Neo4j's image refuses. Choose another." >&2; exit 1 ;;
          ????????*) ;;
          *) echo "Set NEO4J_PASSWORD to a password of at least 8 characters, with no /." >&2; exit 1 ;;
        esac

  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:-}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    healthcheck:
      test: ["CMD-SHELL", "NEO4J_USERNAME=neo4j NEO4J_PASSWORD=\"$${NEO4J_AUTH#*/}\" cypher-shell 'RETURN 1'"]
      interval: 10s
      timeout: 20s
      retries: 12
    depends_on:
      check-password:
        condition: service_completed_successfully
    restart: unless-stopped

  app:
    build: .
    environment:
      HILUM_GRAPH: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:-}
    ports:
      - 127.0.0.1:8501:8501
    volumes:
      - workspace:/workspace
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8501/_stcore/health')"]
      interval: 15s
      start_period: 60s
    depends_on:
      neo4j:
        condition: service_healthy
    restart: unless-stopped

volumes:
  graph:
  workspace:
