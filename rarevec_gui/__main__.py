from rarevec_gui.app import main

raise SystemExit(main())
