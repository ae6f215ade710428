# The shop's credentials.
apiVersion: v1
kind: Secret
metadata:
    name: login
    labels:
        tier: free
stringData:
    #ENC[AES256_GCM,data:Kw2KfsBNBrZkoiNqvYKoVxkI5A==,iv:DZQrEKvBbxXO6HvhZwBQ9hdJIzfJnYxGmDd5vhXVeKQ=,tag:5x+xX1ZjEthkllyf+dXQvQ==,type:comment]
    password: ENC[AES256_GCM,data:dBsZ78bOVw==,iv:bsqCj3vY7ZrBebsEciQahL67Vr1mcNymVF5MnRn7Qnc=,tag:U6KEbb/yCVAcBpufmWF4wg==,type:str]
    answer: ENC[AES256_GCM,data:iT04,iv:4/hVuerckDIlGjrzw2VQ2rz6Y/IX2ZvXxNT9kss1r2s=,tag:ylknl/v55eu1WHDA8DKIPg==,type:str]
    port: ENC[AES256_GCM,data:XX4yXg==,iv:BITDhyMiR230z7h5RN1LjXmPy/gR2TDky5KY48U0yrE=,tag:MXl9qUWmAxUwLKSNWeJVVA==,type:str]
    empty: ""
    certificate: ENC[AES256_GCM,data:SPk8RM2qodDlp/BrDndQ75NGaZQIr8hbYDfO+eDH,iv:KLh55u0ltMBG14Wcw10Uw4Twu1i6uNmRX3FBXMB3fss=,tag:BMt+tt3yGEZqFse85q7MgA==,type:str]
sops:
    age:
        - enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSAwR2lYS1o2Z3Z3c1Bxa0VL
            b1JzbEdrYnRPQkVaVWUwOHJVY0xtSi95SUhJClpiRGJFaWRwbW0zU29qOEp5NkV1
            NnYrc2V2eFI3Rm1qS21FVkhVa3pNUTAKLS0tIEJCTWtqcmk3UklUNUN1MGdvVWF0
            K2tWSm5ua0xqRDlRcEx0NzMvRUM5M2MKrwX//idncIVIaO5i0lCHKu0YMgHDAj+4
            MPSr5a4eV1V3defT1CQJ4imQC6/+WW0bqj85HipVQTKxPWme8bwuwg==
            -----END AGE ENCRYPTED FILE-----
          recipient: age1wcs74km3jh28t5lshjwu0vhrgh3k0neafvhwvjju3quwrxkpqdkqynpkqy
    encrypted_regex: ^(stringData|spec)$
    lastmodified: "2027-01-01T08:31:32Z"
    mac: ENC[AES256_GCM,data:h5M4y4YWMvFfrIMzw2XoQ/crP3xqybULSRg6EZtfUWpnbZ3gnknNMoyNLzDHhnrGL2i6/6KY1Dn1qUsu3pF5Luckhh4ty3GRpsfJpAhNglxc+Wu0wroPmCRnYZmS590Ghfm45gMa+f+lfE4oEY2RgdsrMcXKkuMHs8RQXsN+6+Y=,iv:u9oG0QwjkU8rcsE1CCtChuwR1qxNoJycVeMikC70qOQ=,tag:yLFL77sX8pjuOTqjqOGCBw==,type:str]
    version: 3.13.1
---
apiVersion: example.com/v1
kind: Database
metadata:
    name: orders
spec:
    replicas: ENC[AES256_GCM,data:Eg==,iv:uYQNWrc4z4TVABnZtAMQy1oi/9ujOuZnlXlhfkBazkA=,tag:Ac9jxnG6+KTm8DFBXC9Vag==,type:int]
    ratio: ENC[AES256_GCM,data:/AQNDg==,iv:807BTGOM/XQ0+8VJ6NLG1O0PqfL8n3wUQHfd7la5Mlw=,tag:0Tj55DBeF/hc2pYZkfERGQ==,type:float]
    enabled: ENC[AES256_GCM,data:351GZQ==,iv:6AkhDZq8tQC5LL5hzGC0Qrxvxp5bqXioGj8yPCvrRH0=,tag:kZ7+rERY4aWKwGHhPzNb9g==,type:bool]
    nothing: null
    since: ENC[AES256_GCM,data:UymguhtmZRhzoGsYLOtwQu1iP6A=,iv:BwdVXGPRf/pNZryeA00cNVUdrB7wCUORl7EQiZkSBJw=,tag:movLtImXx6EOzJOrLaw2yQ==,type:time]
    users:
        - ENC[AES256_GCM,data:BXTwvAd1gaN77YvMzIUMrLirPcAWo9VF,iv:17DVH1bR2aR/1U/ANmki8jZOUI+QDWbZBd6aKuOVmV4=,tag:oCFp1+Cs6lb1s9qwRmTauw==,type:comment]
        - name: ENC[AES256_GCM,data:PoruKFs=,iv:RJrzVCPoAFaj133Y/TYtw+dLDkxSTSCpRASrbgeE4oI=,tag:2qR3+XFtVcgMVvno72d4MA==,type:str]
          password: ENC[AES256_GCM,data:oGBXF9nmCA==,iv:1jy3fPJ1nbiJxMccYM3VI6rDiHmpeDY/BeWOfWGMiFI=,tag:07buEhcW+3aKKyROXptCGQ==,type:str]
        - name: ENC[AES256_GCM,data:NvXRnd75,iv:3HoPVwG3n4jajkwvQHxGU/kApNQwAWeDgVucSdMYme4=,tag:+k8v9TfTeI5dBMrtcYooKA==,type:str]
          roles:
            - ENC[AES256_GCM,data:QYmzlvbt,iv:zVNx7wtPI/x4NLOnfBZuJvECOXrcd9VHzOmr8FxLfio=,tag:M+BOV5/frYEtboW9nMDssg==,type:str]
            - ENC[AES256_GCM,data:FQ==,iv:ebhW0JcbGYOJwjE6X3Of0oTnVwL1ckh4svt1sGnZO30=,tag:k1jNLATWcI+tmaDuNI5ljA==,type:int]
            - ENC[AES256_GCM,data:768m06w=,iv:CfOqLuVQpnxDWci9EQXq8hERQVWkLfGce4zCl7/ogz8=,tag:+2HuANA+Gszh8NZHt/igHw==,type:bool]
    options: {}
    hosts: []
sops:
    age:
        - enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSAwR2lYS1o2Z3Z3c1Bxa0VL
            b1JzbEdrYnRPQkVaVWUwOHJVY0xtSi95SUhJClpiRGJFaWRwbW0zU29qOEp5NkV1
            NnYrc2V2eFI3Rm1qS21FVkhVa3pNUTAKLS0tIEJCTWtqcmk3UklUNUN1MGdvVWF0
            K2tWSm5ua0xqRDlRcEx0NzMvRUM5M2MKrwX//idncIVIaO5i0lCHKu0YMgHDAj+4
            MPSr5a4eV1V3defT1CQJ4imQC6/+WW0bqj85HipVQTKxPWme8bwuwg==
            -----END AGE ENCRYPTED FILE-----
          recipient: age1wcs74km3jh28t5lshjwu0vhrgh3k0neafvhwvjju3quwrxkpqdkqynpkqy
    encrypted_regex: ^(stringData|spec)$
    lastmodified: "2027-01-01T08:31:32Z"
    mac: ENC[AES256_GCM,data:h5M4y4YWMvFfrIMzw2XoQ/crP3xqybULSRg6EZtfUWpnbZ3gnknNMoyNLzDHhnrGL2i6/6KY1Dn1qUsu3pF5Luckhh4ty3GRpsfJpAhNglxc+Wu0wroPmCRnYZmS590Ghfm45gMa+f+lfE4oEY2RgdsrMcXKkuMHs8RQXsN+6+Y=,iv:u9oG0QwjkU8rcsE1CCtChuwR1qxNoJycVeMikC70qOQ=,tag:yLFL77sX8pjuOTqjqOGCBw==,type:str]
    version: 3.13.1
