from jevplayer_fsm.cli import main

raise SystemExit(main())
