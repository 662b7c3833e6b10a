// Pleural Other
// column: Pleural Other
// definition: The pleura is thickened, scarred, adherent or calcified, or bears a mass.
// denied_by: pleural_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(d:Disorder)
WHERE d.id IN [
  'pleural_thickening', 'pleural_scarring', 'pleural_adhesion', 'pleural_calcification', 'pleural_mass'
]
RETURN f.id AS finding
