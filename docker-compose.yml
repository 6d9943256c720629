# docs/docker.md explains the stack. Every port is published on loopback only.
name: jevplayer

x-jevplayer: &jevplayer
  build: {context: ., target: player}
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    redis: {condition: service_healthy}

# A player has no restart policy: a restart would lift a kill, and renew the spend cap.
x-player: &player
  <<: *jevplayer
  volumes: ["runs:/data/runs"]
  stop_grace_period: 20s
  healthcheck:
    # Healthy while this container's heartbeat is on Redis.
    test: jevplayer players --json | grep -qF "\"hostname\":\"$$(uname -n)\""
    interval: 30s
    timeout: 15s
    start_period: 15s

# A name with no value is passed on from your environment, or from .env, if it is set there.
x-player-environment: &player-environment
  JEVPLAYER_REDIS_URL: redis://redis:6379
  # A key must not travel without its endpoint, nor a model without its prices. A test checks both.
  TYPESAFE_AI_API_KEY:
  TYPESAFE_API_KEY:
  TYPESAFE_BASE_URL:
  TYPESAFE_DEFAULT_MODEL:
  OPENROUTER_API_KEY:
  JEVPLAYER_PROVIDER:
  JEVPLAYER_API_KEY:
  JEVPLAYER_ENDPOINT:
  JEVPLAYER_MODEL:
  JEVPLAYER_REQUEST_TIMEOUT_MS:
  JEVPLAYER_CONFIDENCE_THRESHOLD:
  JEVPLAYER_INPUT_USD_PER_MILLION:
  JEVPLAYER_SPEND_CAP_USD:
  JEVPLAYER_CHAT_BASE_URL:
  JEVPLAYER_CHAT_MODEL:
  JEVPLAYER_CHAT_API_KEY:
  JEVPLAYER_CHAT_TIMEOUT_MS:
  JEVPLAYER_CHAT_INPUT_USD_PER_MILLION:
  JEVPLAYER_CHAT_OUTPUT_USD_PER_MILLION:
  JEVPLAYER_CHAT_MAX_OUTPUT_TOKENS:
  JEVPLAYER_CHAT_INPUT_TOKENS_LIMIT:
  JEVPLAYER_CHAT_TOKENS_PER_IMAGE:
  JEVPLAYER_CHAT_MAX_IMAGES:
  JEVPLAYER_CHAT_EXTRA_BODY:
  JEVPLAYER_MAX_RUNS_MB:
  JEVPLAYER_EPISODE_MINUTES:
  JEVPLAYER_LOG_LEVEL:

services:
  redis:
    image: redis:7-alpine
    command: [redis-server, --port, "6379", --save, ""]
    ports: ["127.0.0.1:${REDIS_PORT:-6379}:6379"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 2s

  player:
    <<: *player
    command: [serve, --play, crafter, --out, /data/runs]
    environment: *player-environment

  web:
    <<: *jevplayer
    command: [web, --host, 0.0.0.0, --port, "8765"]  # every address of its own container
    environment:
      JEVPLAYER_REDIS_URL: redis://redis:6379
    ports: ["127.0.0.1:${WEB_PORT:-8765}:8765"]
    restart: unless-stopped
    healthcheck:
      test: python -c "import httpx; httpx.get('http://127.0.0.1:8765', trust_env=False).raise_for_status()"
      interval: 30s
      start_period: 15s

  minecraft:
    profiles: [minecraft]
    image: itzg/minecraft-server:java21  # has a health check of its own
    environment:
      EULA: ${MINECRAFT_EULA:-FALSE}
      VERSION: "1.21.4"
      ONLINE_MODE: "FALSE"  # the bot has no account
      SPAWN_PROTECTION: "0"
      MEMORY: 2G
    ports: ["127.0.0.1:${MINECRAFT_PORT:-25565}:25565"]
    volumes: ["minecraft:/data"]

  minecraft-player:
    <<: *player
    profiles: [minecraft]
    build: {context: ., target: minecraft}
    command: [serve, --play, minecraft, --name, minecraft, --out, /data/runs]
    environment:
      <<: *player-environment
      JEVPLAYER_SERVER: minecraft:25565
      JEVPLAYER_ALLOW_MULTIPLAYER: "true"  # the server is yours, but not on the player's loopback
      JEVPLAYER_OWNERS:
    depends_on:
      redis: {condition: service_healthy}
      minecraft: {condition: service_healthy}

volumes:
  runs:
  minecraft:
