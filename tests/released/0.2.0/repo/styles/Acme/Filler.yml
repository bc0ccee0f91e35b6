extends: existence
message: "Leave out '%s'."
level: error
ignorecase: true
tokens: [simply]
