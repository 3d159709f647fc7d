from lwsw_ros.cli.main import main

raise SystemExit(main())
